"""What the page asks of a synthesizer. It knows nothing of viser."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.rig import FEET
from motion_synth_ros.body.skeleton import Joint
from motion_synth_ros.errors import BadKeypoints, BadRequest
from motion_synth_ros.export import formats
from motion_synth_ros.goals.clicks import step_at
from motion_synth_ros.goals.given import attempt
from motion_synth_ros.goals.inference import HANDS, Places, action_of, places_of
from motion_synth_ros.goals.keypoints import Keypoints, save_keypoints
from motion_synth_ros.goals.outset import outset_of
from motion_synth_ros.goals.request import STOP, Request
from motion_synth_ros.motion.motion import Motion
from motion_synth_ros.synthesizer import Plan, Synthesizer
from motion_synth_ros.viewer import preview

_TASKS = ("text", "steps", "keypoints")
_ON_GROUND = 0.06  # metres over the ground, within a scan's noise
_FLESH = 0.1  # metres from a joint to what its part of the body rests on or touches


@dataclass
class Draft:
    """One action's keypoints while they are edited: there may be too few."""

    places: Places = field(default_factory=dict)
    action: str = ""

    @staticmethod
    def of(keypoints: Keypoints) -> "Draft":
        """A copy to edit."""
        return Draft(places_of(keypoints), keypoints.action)

    def keypoints(self) -> Keypoints:
        """What it has become, or `BadKeypoints`."""
        return Keypoints(tuple(self.places), np.array(list(self.places.values())), self.action)


class Studio:
    """One person in one scene, and the last motion that was made."""

    def __init__(self, synthesizer: Synthesizer, keywords: dict[str, Any]) -> None:
        """`keywords` are fields of `Request`. `after` becomes the first motion."""
        self.synthesizer, self.scene, self.body = synthesizer, synthesizer.scene, synthesizer.body
        self.task = {name: keywords[name] for name in _TASKS if keywords.get(name)}
        request = Request(**{k: v for k, v in keywords.items() if k not in _TASKS}, steps=[STOP])
        request.check_body(self.body)
        self.request = replace(request, after=None, betas=request.shape)  # what all tasks share
        self.poser = synthesizer.director(request).poser
        self.motion: Motion | None = request.after
        self.plans: list[Plan] = []  # that led to the motion

    def stand(self, start: Sequence[float] | None = None) -> tuple[Motion, Sequence[float]]:
        """Move the start (x, y, yaw) if one is given. Return the first pose, and the start."""
        start = start or self.request.start or self.synthesizer.planner.default_start()
        request = replace(self.request, start=start)
        frame = outset_of(self.synthesizer.director(request), request).recent[-1]
        self.request = request
        return self._still(frame), start

    def plan(self, task: dict[str, Any], go_on: bool = False, **settings: Any) -> Plan:
        """Plan text, steps or keypoints from the start, or from the end of the motion."""
        if go_on and self.motion is not None:
            settings |= {"after": self.motion, "start": None, "begin": ""}
        return self.synthesizer.plan_request(
            replace(self.request, **{"steps": (), **task, **settings})
        )

    def perform(self, plan: Plan) -> tuple[Motion, int]:
        """Return the whole motion and its first new frame. A failure keeps the old motion."""
        before = [] if plan.request.after is None else [plan.request.after]
        self.motion = Motion.join([*before, *self.synthesizer.stream(plan)])
        self.plans = [*self.plans, plan] if before else [plan]
        return self.motion, sum(map(len, before))

    def anchor(self, draft: Draft) -> tuple[Motion, str, str]:
        """The pose nearest to a draft, its action, and why it cannot be used (or "")."""
        action = action_of(self.poser, draft.keypoints())
        pose, _, fault = attempt(self.poser, draft.places, action)
        return self._still(pose.frame), action, fault

    def proposal(self, click: Array) -> Draft:
        """The keypoints of standing, sitting or reaching at a point of the cloud."""
        return drafts_of([self.plan({"steps": [step_at(click, self.scene)]})])[-1]

    def joint_at(self, joint: Joint, click: Array, direction: Array) -> Array:
        """Where a joint goes when a surface is clicked: joints lie under the skin."""
        ground, rig = float(self.scene.ground(click[:2])), self.poser.person.rig
        if click[2] - ground < _ON_GROUND and joint not in HANDS:
            return np.array([*click[:2], ground + rig.height(joint)])
        if joint in HANDS:
            return np.asarray(click - _FLESH * direction)
        return np.asarray(click + np.array([0, 0, rig.height(joint) if joint in FEET else _FLESH]))

    def files(self, suffix: str) -> dict[str, bytes]:
        """The motion in an export's or a preview's format, by file name."""
        if self.motion is None:
            raise BadRequest("There is no motion to download yet; synthesise one first.")
        with TemporaryDirectory() as folder:
            path = Path(folder, f"motion{suffix}")
            if suffix in preview.SUFFIXES:
                preview.write_preview(path, self.motion, self.body, self.scene)
            else:
                formats.save(self.motion, self.body, path)
            return {file.name: file.read_bytes() for file in sorted(Path(folder).iterdir())}

    def _still(self, frame: Array) -> Motion:
        return self.poser.person.motion(frame[None], np.array(["idle"]))


def drafts_of(plans: list[Plan]) -> list[Draft]:
    """The keypoints of the steps that have any."""
    drafts = [Draft.of(leg.keypoints) for plan in plans for leg in plan.legs if leg.keypoints]
    if not drafts:
        raise BadRequest("That has no keypoints; first ask to go, sit, lie or reach somewhere.")
    return drafts


def chain_of(drafts: list[Draft]) -> list[Keypoints]:
    """Finished keypoints, or a refusal that names the unfinished action."""
    chain = []
    for number, draft in enumerate(drafts, 1):
        try:
            chain += [draft.keypoints()] if draft.places else []
        except BadKeypoints as error:
            raise BadKeypoints(f"Action {number}: {error}") from None
    if not chain:
        raise BadKeypoints("There are no keypoints yet; click in the scene to place some.")
    return chain


def keypoint_file(drafts: list[Draft]) -> dict[str, bytes]:
    """The file that `--keypoints` reads, by its name."""
    with TemporaryDirectory() as folder:
        path = Path(folder, "keypoints.json")
        save_keypoints(path, chain_of(drafts))
        return {path.name: path.read_bytes()}
