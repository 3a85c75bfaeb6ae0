"""The reactive engine: MotionNet makes the frames, and they pass as the planned engine's do."""

import numpy as np
import pytest
import torch
from acting import deepest, flat, from_vertical, hall, middle_of, points_of, slide

from motion_synth_ros import Motion, Synthesizer
from motion_synth_ros.evaluation import metrics
from motion_synth_ros.motion.experts import Experts
from motion_synth_ros.motion.motionnet import MotionNet
from motion_synth_ros.motion.transnet import TransNet
from motion_synth_ros.motion.walknet import WalkNet
from motion_synth_ros.scene.demo import START


def react(text, synthesizer=None, start=START, **request):
    return (synthesizer or flat()).synthesize(text, start=start, engine="reactive", **request)


def test_experts_predict_with_their_blended_weights():
    torch.manual_seed(0)
    experts, x, blend = Experts(5, 7, 3, 4), torch.randn(1, 5), torch.randn(1, 4).softmax(1)
    expected = x[0]
    for depth, layer in enumerate(experts.layers):
        weight = torch.einsum("k,koi->oi", blend[0], layer.weight.unflatten(0, (4, -1)))
        bias = blend[0] @ layer.bias.view(4, -1)
        expected = weight @ (torch.nn.functional.elu(expected) if depth else expected) + bias
    assert torch.allclose(experts(x, blend)[0], expected, atol=1e-5)


def test_motionnet_makes_every_frame_of_sitting_reaching_and_lying(monkeypatch):
    passes, forward = [], MotionNet.forward
    monkeypatch.setattr(MotionNet, "forward", lambda *a: passes.append(1) or forward(*a))
    for other in (WalkNet, TransNet):
        monkeypatch.delattr(other, "forward")
    motion = react("sit on the sofa, touch the shelf, then lie on the bed")
    assert len(passes) >= (motion.actions != "reach").sum() - 2

    for action, label, tilt in (("sit", "sofa", (0, 50)), ("lie", "bed", (75, 100))):
        joints, points = motion.joints[middle_of(motion, action)], points_of(flat(), label)
        under = points[np.linalg.norm(points[:, :2] - joints[0, :2], axis=1) < 0.06, 2].max()
        assert 0.04 < joints[0, 2] - under < 0.14
        assert tilt[0] < from_vertical(joints[12] - joints[0]) < tilt[1]
    hard = [o.points for o in flat().scene.objects if o.label not in ("sofa", "bed", "pillow")]
    assert deepest(motion, np.concatenate(hard)) < 0.02
    assert slide(motion)[motion.actions[1:] == "walk"].mean() < 3


@pytest.mark.parametrize(("action", "label"), [("sit", "armchair"), ("lie", "bed")])
def test_the_network_alone_comes_nearer_its_goal_than_the_papers(action, label):
    plan = flat().plan(f"{action} on the {label}", start=START, engine="reactive")
    raw = Motion.join(list(flat().stream(plan, polish=False)))
    errors = metrics.goal_errors(plan.legs[0], raw, plan.itinerary.director.poser.person)
    assert 0.05 < errors[f"{action} goal, cm"] < 5.7 and errors[f"{action} goal, degrees"] < 6.4


def test_a_seed_repeats_and_others_sit_in_other_styles():
    first, again, *others = (
        react("wait for 5 seconds", begin="sit on the sofa", seed=seed) for seed in (0, 0, 1, 2, 3)
    )
    assert np.array_equal(first.poses, again.poses)
    hands = np.array([metrics.pose_features(m)[-1].reshape(-1, 3)[-2:] for m in (first, *others)])
    assert np.linalg.norm(hands - hands.mean(0), axis=-1).mean() > 0.04
    moved = np.ptp(first.joints, axis=0).max(1)
    assert moved[[7, 8]].max() < 0.002 and moved[0] < 0.02


@pytest.mark.parametrize(("verb", "speed"), [("walk", (0.8, 1.5)), ("run", (2.0, 3.6))])
def test_a_long_way_keeps_its_stride(verb, speed):
    motion = react(f"{verb} to (14, 0)", hall(x=(-15, 15), y=(-2, 2)), (-14, 0, 0))
    assert np.linalg.norm(motion.joints[-1, 0, :2] - [14, 0]) < 0.05
    late = motion.joints[(motion.joints[:, 0, 0] > 4) & (motion.joints[:, 0, 0] < 9)]
    assert speed[0] < np.diff(late[:, 0, 0]).mean() * 30 < speed[1]
    assert np.ptp(late[:, 7, 2]) > 0.1 and np.ptp(late[:, 7, 0] - late[:, 8, 0]) > 0.7
    assert np.abs(late[:, 0, 1]).max() < 0.15


def test_another_shape_goes_on_from_the_other_engines_motion():
    betas = np.r_[-1.5, 1, np.zeros(8)]
    before = flat().synthesize("sit on the armchair", start=START, betas=betas)
    after = flat().synthesize("go to the desk", after=before, engine="reactive")
    joints = np.concatenate([before.joints[-2:], after.joints])
    assert np.linalg.norm(np.diff(joints, 2, axis=0), axis=2).max() * 900 < 80
    assert np.linalg.norm(points_of(flat(), "desk")[:, :2] - joints[-1, 0, :2], axis=1).min() < 1


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
def test_a_gpu_agrees_with_the_cpu():
    on_gpu = react("sit on the sofa", Synthesizer(flat().scene, device="cuda"))
    assert np.abs(on_gpu.joints[:60] - react("sit on the sofa").joints[:60]).max() < 0.01
