"""Plays a motion in the page: the body, what it carries, its path and the voxels that it fills."""

import threading
import time

import numpy as np
import viser

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.model import Body
from motion_synth_ros.body.skeleton import Joint
from motion_synth_ros.motion.carried import Box, boxes
from motion_synth_ros.motion.motion import FPS, Motion
from motion_synth_ros.occupancy.crowd import Crowd, Person
from motion_synth_ros.occupancy.occupancy import Occupancy
from motion_synth_ros.viewer import colours
from motion_synth_ros.viewer.figure import box_mesh
from motion_synth_ros.viewer.web.desk import Input, Note
from motion_synth_ros.viewer.web.stage import Stage

_VOXEL = 0.05  # metres, as on the `occupancy` topic
_CUBE = box_mesh(Box(Joint.PELVIS, np.zeros(3), np.eye(3), np.full(3, 0.45 * _VOXEL)))


class Player:
    """Its own thread draws, so that a motion plays on while the next is made."""

    def __init__(self, stage: Stage, body: Body) -> None:
        gui = stage.server.gui
        self._stage, self._body, self._occupancy = stage, body, Occupancy(body)
        self._playing: Input = gui.add_checkbox("Play", False)
        self._frame: Input = gui.add_slider("Frame", 0, 1, 1, 0, disabled=True)
        self._clock = Note(gui, "clock")
        self._has_path = gui.add_checkbox("Path", True)
        self._has_voxels = gui.add_checkbox(
            "Occupancy", False, hint="The voxels that the body fills"
        )
        self._lock, self._woken = threading.Lock(), threading.Event()
        self._motion: Motion | None = None
        self._began = 0.0  # when frame 0 played, on the monotonic clock
        self._is_open = True
        self._skin: viser.MeshHandle | None = None
        self._path: viser.SceneNodeHandle | None = None
        self._extras: list[viser.SceneNodeHandle] = []
        for control in (self._playing, self._frame, self._has_path, self._has_voxels):
            control.on_update(self._changed)
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def show(self, motion: Motion, paths: list[Array], first: int = 0) -> None:
        """Play a motion from a frame on, with the routes (N, 3) that were planned for it."""
        with self._lock:
            self._motion, self._began = motion, time.monotonic() - first / FPS
            self._frame.max, self._frame.disabled = max(len(motion) - 1, 1), len(motion) == 1
            self._frame.value, self._playing.value = first, len(motion) > 1
            self._path = self._stage.lines("/path", paths, colours.ROUTE)
        self._woken.set()

    def close(self) -> None:
        """Stop drawing."""
        self._is_open = False
        self._woken.set()
        self._thread.join()

    async def _changed(self, event: viser.GuiEvent) -> None:  # type: ignore[type-arg]
        if event.client is None:  # we set it ourselves
            return
        with self._lock:
            if event.target is self._frame:
                self._playing.value = False
            elif event.target is self._playing:
                is_over = self._frame.value >= self._frame.max
                if is_over and self._playing.value:
                    self._frame.value = 0
                self._began = time.monotonic() - self._frame.value / FPS
        self._woken.set()

    def _run(self) -> None:
        while self._is_open:
            next_frame = -(time.monotonic() - self._began) % (1 / FPS)
            self._woken.wait(next_frame if self._playing.value else None)
            self._woken.clear()
            with self._lock:
                if (motion := self._motion) is None:
                    self._playing.value = False
                    continue
                last = len(motion) - 1
                if self._playing.value:  # by the clock: a slow machine drops frames
                    self._frame.value = min(int((time.monotonic() - self._began) * FPS), last)
                    self._playing.value = self._frame.value < last
                frame = min(max(self._frame.value, 0), last)
            self._draw(motion, frame)

    def _draw(self, motion: Motion, frame: int) -> None:
        stage, body = self._stage, self._body
        bones = body.bones(motion.poses[frame], motion.trans[frame], motion.betas)
        vertices = body.skin(*bones, motion.betas)
        carried = {box.hand.name: box_mesh(box) for box in boxes(*bones, motion.holding[frame])}
        meshes = {name: (m.vertices, m.faces, colours.CARRIED) for name, m in carried.items()}
        if self._has_voxels.value:
            centres = Crowd(self._occupancy, [Person(motion)]).voxels(frame / FPS, _VOXEL)
            faces = _CUBE.faces + len(_CUBE.vertices) * np.arange(len(centres))[:, None, None]
            corners = (centres[:, None] + _CUBE.vertices).reshape(-1, 3)
            meshes["occupancy"] = (corners, faces.reshape(-1, 3), colours.OCCUPIED)
        with stage.server.atomic():
            if self._skin is None:
                self._skin = stage.mesh("/person", vertices, body.faces, colours.PERSON)
            self._skin.vertices = stage.local(vertices)
            for handle in self._extras:
                handle.remove()
            self._extras = [
                stage.mesh(f"/{name}", *mesh, flat_shading=True, side="double")
                for name, mesh in meshes.items()
            ]
            if self._path is not None:
                self._path.visible = self._has_path.value
            self._clock.say(f"{frame / FPS:.2f} of {motion.seconds:.2f} s: {motion.actions[frame]}")
