"""Following people when the roster and the revisions, on their own topics, overtake each other."""

import numpy as np
import pytest

pytest.importorskip("rclpy")

import live
from people import motion_of, standing

from motion_synth_ros import Body, msg
from motion_synth_ros.ros import convert
from motion_synth_ros.ros.node import LATCHED
from motion_synth_ros.ros.timelines import Follower
from motion_synth_ros.world.timeline import Revision


def test_a_removed_person_stays_away_and_a_newcomer_with_their_id_has_no_past():
    with live.client() as ros:
        node = ros.node
        node.body, node.now = Body.default(), lambda: 0
        node.on_jump_back = node.diagnose = lambda *_: None
        follower = Follower(node)
        revisions = ros.publisher(msg.HumanTrajectory, "/trajectory")
        rosters = ros.publisher(msg.Roster, "/roster", LATCHED)

        def move(human_id, arrival, number, x):
            revision = Revision(human_id, number, number, motion_of(standing(), [[x, 0, 1]]))
            revisions.publish(convert.trajectory(revision, "map", arrival=arrival))

        def enrol(last, **arrivals):
            names = {"human_ids": list(arrivals), "topics": [f"/{name}" for name in arrivals]}
            rosters.publish(msg.Roster(**names, arrivals=[*arrivals.values()], last_arrival=last))

        move("ann", 1, 1, x=1)
        move("bob", 2, 1, x=2)
        enrol(2, ann=1, bob=2)
        ros.wait(lambda: follower.caught_up)
        enrol(2, bob=2)
        ros.wait(lambda: "ann" not in follower.timelines)
        move("ann", 1, 2, x=1)  # sent before she was removed
        move("bob", 3, 5, x=3)  # another Bob, of whom the roster has yet to tell
        move("bob", 2, 9, x=2)
        move("cy", 4, 1, x=4)
        ros.wait(lambda: "cy" in follower.timelines)
        assert sorted(follower.timelines) == ["bob", "cy"]
        assert np.unique(follower.timelines["bob"].frames(0, 20).trans[:, 0]).tolist() == [3]
