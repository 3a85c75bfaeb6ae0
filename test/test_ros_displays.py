"""What RViz is told when a step moves to another site."""

from types import SimpleNamespace

import pytest

pytest.importorskip("rclpy")

from motion_synth_ros import Synthesizer
from motion_synth_ros.ros import convert
from motion_synth_ros.ros.displays import GoalDisplay
from motion_synth_ros.ros.settings import Settings
from motion_synth_ros.scene.demo import START, demo_scene
from motion_synth_ros.world.errand import Errand


def test_keypoints_path_and_steps_follow_a_leg_that_is_replaced():
    synthesizer, sent = Synthesizer(demo_scene()), {"path": [], "keypoints": []}
    node = SimpleNamespace(
        settings=Settings(),
        now=lambda: 0,
        create_publisher=lambda _, topic, __: SimpleNamespace(publish=sent[topic].append),
    )
    sofa, armchair = (
        synthesizer.plan(f"sit on the {x}", start=START) for x in ("sofa", "armchair")
    )
    display, errand = GoalDisplay(node), Errand("ann", synthesizer, sofa, None)
    display.show(errand)
    display.follow(errand)
    assert len(sent["keypoints"]) == 1
    sofa.legs[0] = armchair.legs[0]
    display.follow(errand)
    (step,) = convert.steps(errand.plan, "map")
    before, after = (message.markers[0].points for message in sent["keypoints"])
    assert step.object == "armchair" and after == step.keypoints.positions != before
    end = convert.xyz(sent["path"][-1].poses[-1].pose.position)
    assert end == pytest.approx(armchair.legs[0].path.points[-1])

    display.show(Errand("ann", synthesizer, armchair, None))
    sofa.legs[0] = None
    display.follow(errand)
    assert len(sent["keypoints"]) == 3
