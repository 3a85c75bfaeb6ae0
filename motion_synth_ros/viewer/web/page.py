"""The page: a sentence or keypoints in, a motion to play and download out."""

from typing import Any

import numpy as np
import viser

from motion_synth_ros.body.rotations import wrap
from motion_synth_ros.errors import BadRequest
from motion_synth_ros.export import formats
from motion_synth_ros.goals.reading import describe
from motion_synth_ros.goals.request import ENGINES
from motion_synth_ros.viewer import colours, preview
from motion_synth_ros.viewer.web.desk import Desk, Input, Note, send
from motion_synth_ros.viewer.web.editor import Editor
from motion_synth_ros.viewer.web.player import Player
from motion_synth_ros.viewer.web.stage import Stage
from motion_synth_ros.viewer.web.studio import Draft, Studio

_JOINT, _POSE, _START = "a keypoint", "a whole pose", "the start"
_ARROW = [(0, 0), (0.6, 0), (0.42, 0.12), (0.42, -0.12), (0.6, 0)]  # metres ahead and to the left


class Page:
    """Lays out the panel, and joins its parts. Every browser that connects sees the same."""

    def __init__(self, server: viser.ViserServer, studio: Studio, most_points: int) -> None:
        gui, request = server.gui, studio.request
        self._studio, self._stage = studio, Stage(server, studio, most_points)
        with gui.add_form(None) as form:
            self._sentence = gui.add_text("Sentence", studio.task.get("text", ""))
            button = gui.add_button("Synthesise")
        desk = self._desk = Desk(gui)
        button.on_click(desk.later(self._say))
        form.on_submit(desk.later(self._say))
        self._go_on = gui.add_checkbox(
            "Go on",
            studio.motion is not None,
            hint="From the end of the motion, not from the start",
        )
        self._click = gui.add_dropdown("Click places", [_JOINT, _POSE, _START])
        server.scene.on_click()(desk.later(self._clicked))
        tabs = gui.add_tab_group()
        with tabs.add_tab("Motion"):
            self._player = Player(self._stage, studio.body)
            self._format = gui.add_dropdown("Format", [*formats.SUFFIXES, *preview.SUFFIXES])
            gui.add_button("Download").on_click(desk.later(self._download))
            self._sent = Note(gui, "sent")
        with tabs.add_tab("Keypoints"):
            self._editor = Editor(self._stage, studio, desk, self._make)
        with tabs.add_tab("Scene"):
            self._stage.add_controls(desk)
        with tabs.add_tab("Settings"):
            self._engine = gui.add_dropdown("Engine", ENGINES, initial_value=request.engine)
            self._seed = gui.add_number("Seed", int(request.seed), min=0, step=1)
            self._skip = gui.add_checkbox("Skip unknown", request.skip_unknown)
            self._yaw: Input = gui.add_slider("Start yaw (rad)", -3.15, 3.15, 0.05, 0.0)
            self._yaw.on_update(desk.later(self._turned))
        desk.add(lambda _: self._stand())
        desk.add(self._open)

    def work(self) -> None:
        """Answer the page until interrupted."""
        try:
            self._desk.work()
        finally:
            self._player.close()

    def _open(self, _: object) -> None:
        """Show what the command line gave."""
        studio = self._studio
        if studio.motion is not None:
            self._player.show(studio.motion, [])
        if keypoints := studio.task.get("keypoints"):
            self._editor.extend([Draft.of(each) for each in keypoints])
        if studio.task:
            self._make(studio.task)

    def _say(self, _: object) -> None:
        if not self._sentence.value.strip():
            raise BadRequest('There is no sentence; type one, such as "sit on the sofa".')
        self._make({"text": self._sentence.value})

    def _make(self, task: dict[str, Any]) -> None:
        studio, answer = self._studio, self._desk.answer
        answer.say("Planning...")
        settings = {"engine": self._engine.value, "seed": self._seed.value}
        plan = studio.plan(task, self._go_on.value, skip_unknown=self._skip.value, **settings)
        answer.say(f"{describe(plan)} Synthesising...")
        motion, first = studio.perform(plan)
        paths = [leg.path.points for each in studio.plans for leg in each.legs if leg.path]
        self._player.show(motion, paths, first)
        answer.say(f"{describe(plan)} Made {motion[first:].seconds:.1f} s.")

    def _clicked(self, event: viser.SceneClickEvent) -> None:
        click, direction = self._stage.clicked(event)
        if click is None:
            return
        if self._click.value == _START:
            self._stand((float(click[0]), float(click[1]), self._yaw.value))
        elif self._click.value == _POSE:
            self._editor.extend([self._studio.proposal(click)])
        else:
            place = self._studio.joint_at(self._editor.joint, click, direction)
            self._editor.put(place, then_next=True)

    def _turned(self, _: object) -> None:
        if (start := self._studio.request.start) is None:
            raise BadRequest("There is no start to turn; place one with a click.")
        self._stand((start[0], start[1], self._yaw.value))

    def _stand(self, start: tuple[float, float, float] | None = None) -> None:
        pose, (x, y, yaw) = self._studio.stand(start)
        if start is None:
            self._yaw.value = round(float(wrap(np.array(yaw))), 2)
        station = self._studio.poser.station(np.array([x, y]), yaw)
        self._stage.lines("/start", [np.array([station.at(*to) for to in _ARROW])], colours.INK)
        if self._studio.motion is None:
            self._player.show(pose, [])
        self._desk.answer.say(f"Ready, with --start={x:.2f},{y:.2f},{yaw:.2f}")

    def _download(self, event: Any) -> None:
        self._sent.say("Writing...")
        try:
            files = self._studio.files(self._format.value)
        finally:
            self._sent.say("")
        send(event, files)
        self._sent.say(f"Sent {' and '.join(files)}.")
