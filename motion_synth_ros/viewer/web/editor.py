"""The keypoint interface: place and drag joints, and see each action's anchor pose follow."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import viser

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.skeleton import Joint
from motion_synth_ros.errors import BadKeypoints
from motion_synth_ros.goals.keypoints import ACTIONS
from motion_synth_ros.viewer import colours
from motion_synth_ros.viewer.web.desk import Desk, Input, Note, send
from motion_synth_ros.viewer.web.stage import Stage
from motion_synth_ros.viewer.web.studio import Draft, Studio, chain_of, drafts_of, keypoint_file

_USUAL = (Joint.LEFT_ANKLE, Joint.RIGHT_ANKLE, Joint.PELVIS, Joint.RIGHT_WRIST)  # offered in turn
_FEWEST, _MOST = 3, 4  # keypoints of an action
_INFERRED = "told from the joints"
_HANDLE, _BALL = 0.3, 0.04  # metres: the length of a keypoint's arrows, and its radius
_SOLID, _FAINT = 0.7, 0.35  # opacity of the action being edited, and of the others


class Editor:
    """A chain of actions, of which one is being edited. All of it runs at the desk."""

    def __init__(
        self, stage: Stage, studio: Studio, desk: Desk, make: Callable[[dict[str, Any]], None]
    ) -> None:
        """`make` synthesises a task."""
        self._stage, self._studio, self._desk = stage, studio, desk
        self._drafts, self._index = [Draft()], 0
        self._poses: dict[int, viser.MeshHandle] = {}  # by the id of the draft
        self._handles: list[viser.SceneNodeHandle] = []
        self._drawn = 0  # nodes so far, which gives each a name of its own
        gui = stage.server.gui
        self._which: Input = gui.add_dropdown("Action", ["1"])
        self._kind: Input = gui.add_dropdown("Kind", [_INFERRED, *ACTIONS])
        names = dict.fromkeys(joint.name.lower() for joint in (*_USUAL, *Joint))
        self._joint: Input = gui.add_dropdown(
            "Joint", list(names), hint="The next that a click places"
        )
        self._place: Input = gui.add_vector3("Place (m)", (0.0, 0.0, 0.0), step=0.01)
        self._verdict = Note(gui, "verdict")
        self._which.on_update(desk.later(lambda _: self._select(int(self._which.value) - 1)))
        self._kind.on_update(desk.later(self._set_kind))
        self._joint.on_update(desk.later(lambda _: self._show_place()))
        self._place.on_update(desk.later(lambda _: self.put(np.array(self._place.value))))
        rows: list[dict[str, Callable[[], object]]] = [
            {"Add action": self._add, "Remove action": self._remove, "Remove joint": self._unset},
            {
                "Take from motion": lambda: self.extend(drafts_of(studio.plans)),
                "Synthesise keypoints": lambda: make({"keypoints": chain_of(self._drafts)}),
            },
        ]
        for row in rows:
            buttons = gui.add_button_group("", list(row))
            buttons.on_click(partial(_pressed, desk, row))
        save = gui.add_button("Save keypoints")
        save.on_click(desk.later(lambda event: send(event, keypoint_file(self._drafts))))
        self._select(0)

    @property
    def joint(self) -> Joint:
        """The joint that is placed next."""
        return Joint[self._joint.value.upper()]

    @property
    def _draft(self) -> Draft:
        return self._drafts[self._index]

    def extend(self, drafts: list[Draft]) -> None:
        """Add actions to the end of the chain."""
        self._drafts = [draft for draft in self._drafts if draft.places] + drafts
        for draft in drafts[:-1]:
            self._solve(draft)
        self._select(len(self._drafts) - 1)

    def put(self, place: Array, then_next: bool = False) -> None:
        """Put the chosen joint at a place (3,)."""
        places, joint = self._draft.places, self.joint
        if joint not in places and len(places) == _MOST:
            raise BadKeypoints(f"An action has at most {_MOST} keypoints; remove a joint first.")
        places[joint] = place
        if then_next:
            if len(places) < _MOST:
                self._joint.value = next(j for j in _USUAL if j not in places).name.lower()
            self._show_place()
        self._draw_handles()
        self._solve(self._draft)

    def _select(self, index: int) -> None:
        self._index = min(index, len(self._drafts) - 1)
        self._which.options = [str(number + 1) for number in range(len(self._drafts))]
        self._which.value, self._kind.value = str(self._index + 1), self._draft.action or _INFERRED
        self._joint.value = next(iter(self._draft.places), _USUAL[0]).name.lower()
        for pose in self._poses.values():
            pose.opacity = _FAINT
        self._show_place()
        self._draw_handles()
        self._solve(self._draft)

    def _add(self) -> None:
        self.extend([Draft()])

    def _remove(self) -> None:
        self._hide(self._drafts.pop(self._index))
        self._drafts = self._drafts or [Draft()]
        self._select(self._index)

    def _unset(self) -> None:
        self._draft.places.pop(self.joint, None)
        self._draw_handles()
        self._solve(self._draft)

    def _set_kind(self, _: object) -> None:
        self._draft.action = "" if self._kind.value == _INFERRED else self._kind.value
        self._solve(self._draft)

    def _show_place(self) -> None:
        place = self._draft.places.get(self.joint)
        self._place.disabled = place is None
        self._place.value = np.zeros(3) if place is None else place.round(3)

    def _dragged(self, draft: Draft, joint: Joint, event: viser.TransformControlsEvent) -> None:
        if draft is self._draft and joint in draft.places:  # a late event may be for another
            draft.places[joint] = self._stage.origin + event.target.position
            self._joint.value = joint.name.lower()
            self._show_place()
            self._solve(draft)

    def _draw_handles(self) -> None:
        """Arrows come with the pose. Before it, they would swallow the click for the other foot."""
        scene, places = self._stage.server.scene, self._draft.places
        while self._handles:
            self._handles.pop().remove()
        for joint, place in places.items():
            name, at = self._name("keypoint"), self._stage.local(place)
            if len(places) < _FEWEST:
                self._handles.append(scene.add_frame(name, show_axes=False, position=at))
            else:
                arrows = scene.add_transform_controls(
                    name, _HANDLE, disable_rotations=True, depth_test=False, position=at
                )
                arrows.on_update(self._desk.later(partial(self._dragged, self._draft, joint)))
                self._handles.append(arrows)
            scene.add_icosphere(f"{name}/ball", _BALL, colours.KEYPOINT, subdivisions=2)

    def _solve(self, draft: Draft) -> None:
        given = ", ".join(joint.name.lower() for joint in draft.places) or "No keypoints yet"
        if len(draft.places) < _FEWEST:
            self._hide(draft)
            self._verdict.say(f"{given}. Place {_FEWEST - len(draft.places)} more.")
            return
        pose, action, fault = self._studio.anchor(draft)
        body, tint = self._studio.body, colours.REFUSED if fault else colours.ANCHOR
        vertices = body.vertices(pose.poses[0], pose.trans[0], pose.betas)
        if id(draft) not in self._poses:
            self._poses[id(draft)] = self._stage.mesh(
                self._name("pose"), vertices, body.faces, tint
            )
        mesh = self._poses[id(draft)]
        mesh.vertices, mesh.color, mesh.opacity = self._stage.local(vertices), tint, _SOLID
        self._verdict.say(
            f"{given}. {action.capitalize()}: {fault or 'the pose fits'}.", bool(fault)
        )

    def _hide(self, draft: Draft) -> None:
        if pose := self._poses.pop(id(draft), None):
            pose.remove()

    def _name(self, kind: str) -> str:
        self._drawn += 1
        return f"/{kind} {self._drawn}"


async def _pressed(desk: Desk, row: dict[str, Callable[[], object]], event: Any) -> None:
    job = row[event.target.value]  # read now: another of the row may be pressed before its turn
    desk.add(lambda _: job())
