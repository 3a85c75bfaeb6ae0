"""The node that tells planners where people are, now and in the future."""

from functools import cache
from typing import Any, NoReturn

import numpy as np
from sensor_msgs.msg import PointCloud2

from motion_synth_ros import srv
from motion_synth_ros.errors import BadRequest
from motion_synth_ros.motion.motion import FPS, Motion
from motion_synth_ros.occupancy.checks import within_limit
from motion_synth_ros.occupancy.crowd import Crowd, Person
from motion_synth_ros.occupancy.occupancy import Occupancy
from motion_synth_ros.occupancy.sweeps import Sweep
from motion_synth_ros.ros import convert
from motion_synth_ros.ros.clouds import write_cloud
from motion_synth_ros.ros.frames import Frames
from motion_synth_ros.ros.node import MotionNode, run
from motion_synth_ros.ros.sweeps import read_sweep
from motion_synth_ros.ros.timelines import Follower
from motion_synth_ros.world.clock import frame_at
from motion_synth_ros.world.timeline import HISTORY, Timeline

_OPENING_POLL = 0.05  # seconds
_VOXEL_PERIOD = 0.1  # seconds; a query waits for the voxels, so not at the frame rate


class OccupancyNode(MotionNode):
    """Answers `query_occupancy` and `check_trajectory`, and publishes `occupancy`."""

    def __init__(self) -> None:
        super().__init__("occupancy")
        device, weights = self.settings.device, self.settings.leap_weights or None
        self._method = cache(lambda method: Occupancy(self.body, method, device, weights))
        self._warm_up()
        self._follower, self._frames = Follower(self), Frames(self)
        self._voxels = self.create_publisher(PointCloud2, "occupancy", 1)
        self.every(_VOXEL_PERIOD, self._publish_voxels)
        self._opening = self.every(_OPENING_POLL, self._open)

    def _open(self) -> None:
        """Offer the services only once it is known who is there, or a body would be called free."""
        if not self._follower.caught_up:
            return
        self._opening.cancel()
        self.serve(srv.QueryOccupancy, "query_occupancy", self._query)
        self.serve(srv.CheckTrajectory, "check_trajectory", self._check, collides=True)

    def _query(self, asked: Any, answer: Any) -> None:
        within_limit(len(asked.points) // 3)
        placement = self._frames.placement(asked.header.frame_id)
        points = placement(convert.rows(asked.points, "points", 3) + convert.xyz(asked.origin))
        frame = frame_at(convert.nanoseconds(asked.header.stamp) or self.now())
        timelines = self._consult(asked, answer, frame, frame)
        crowd = self._crowd_at(frame, timelines, asked.method or self.settings.method)
        answer.occupied = convert.packed(crowd.contains(points), "B")
        if asked.with_distance:
            nearest = crowd.nearest(points)
            answer.distance = convert.packed(nearest.distance)
            answer.gradient = convert.packed(nearest.gradient @ placement.rotation)
            answer.human = convert.packed(nearest.person, "h")
            answer.part = convert.packed(nearest.part, "h")

    def _check(self, asked: Any, answer: Any) -> None:
        sweep = read_sweep(asked, self._frames)
        start = frame_at(convert.nanoseconds(asked.header.stamp) or self.now())
        low, high = start + FPS * sweep.times[[0, -1]]
        people = []
        for timeline in self._consult(asked, answer, low, high).values():
            first, last = np.clip([low, high + 1], timeline.first, timeline.end - 1).astype(int)
            people.append(Person(timeline.frames(first, last + 1), (first - start) / FPS))
        crowd = Crowd(self._method(self.settings.method), people)
        if asked.batch:
            clearance = crowd.score_trajectories(sweep)
        else:
            check = crowd.check_trajectory(sweep)
            clearance = check.clearance
            if hit := check.collision:
                answer.step, answer.time = int(hit.step), float(hit.time)
                answer.human_id, answer.part = answer.human_ids[hit.person], hit.part.name.lower()
        answer.clearance, answer.collides = convert.packed(clearance), bool((clearance <= 0).any())

    def _consult(self, asked: Any, answer: Any, low: float, high: float) -> dict[str, Timeline]:
        """The timelines that a request about these frames needs. The answer names them."""
        timelines = self._follower.require(asked.human_ids)
        if (age := frame_at(self.now()) - low) > HISTORY and any(
            low < timeline.first - 1 for timeline in timelines.values()
        ):
            raise BadRequest(
                f"The time asked about lies {age / FPS:.0f} s back, and {HISTORY // FPS} s are "
                "kept; stamp it 0 for now, and check use_sim_time."
            )
        answer.human_ids = list(timelines)
        answer.revisions = [timeline.revision for timeline in timelines.values()]
        answer.provisional = any(not t.complete and high > t.end - 1 for t in timelines.values())
        return timelines

    def _crowd_at(self, frame: float, timelines: dict[str, Timeline], method: str) -> Crowd:
        people = [Person(timeline.at(frame).motion) for timeline in timelines.values()]
        return Crowd(self._method(method), people)

    def _publish_voxels(self) -> None:
        if self._voxels.get_subscription_count():
            now, settings = self.now(), self.settings
            crowd = self._crowd_at(frame_at(now), self._follower.timelines, settings.method)
            centres = crowd.voxels(size=settings.voxel_size)
            self._voxels.publish(write_cloud(convert.header(now, settings.frame_id), centres))

    def _warm_up(self) -> None:
        """Load the kernels before offering the services, so that no first query is slow."""
        poses, trans, betas = np.zeros((2, 72)), np.zeros((2, 3)), np.zeros(10)
        joints = self.body.bones(poses, trans)[1]
        still = Motion(poses, trans, joints, np.full(2, "idle"), betas, self.body.identity)
        crowd = Crowd(self._method(self.settings.method), [Person(still)])
        crowd.voxels(size=self.settings.voxel_size)
        crowd.nearest(joints[0], 0.5 / FPS)
        crowd.check_trajectory(Sweep.spheres(np.zeros(1), joints[:1, :1], 0.1))


def main() -> NoReturn:
    """Run the node."""
    run(OccupancyNode)
