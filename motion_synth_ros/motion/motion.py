"""A person's motion, and its file format."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.errors import BadFile, BadRequest
from motion_synth_ros.files import replacing

FPS = 30
FORMAT_VERSION = 1
_PER_FRAME = ("poses", "trans", "joints", "actions", "holding")
_POSED_COLUMNS = 66  # the root and 21 joints, which SMPL, SMPL+H and SMPL-X share


@dataclass(frozen=True)
class Motion:
    """T frames of SMPL parameters at 30 frames a second, in the scene's frame."""

    poses: Array  # (T, 72) axis-angle
    trans: Array  # (T, 3) float64; the pelvis is at trans + the rest pelvis
    joints: Array  # (T, 24, 3) float64
    actions: Array  # (T,) str: idle, walk, transition, sit, lie, reach, ...
    betas: Array  # (10,)
    body: str  # the `Body.identity` that it was made for
    pose_width: int = 156  # columns of `poses` in a file: 165 for an SMPL-X body
    # (T,) uint8: the hands that hold something, 1 for the left plus 2 for the right; unset, none
    holding: Array = field(default_factory=lambda: np.zeros(0, np.uint8))

    def __post_init__(self) -> None:
        count = len(self.poses)
        shapes = {"poses": (count, 72), "trans": (count, 3), "joints": (count, 24, 3)}
        for name, shape in shapes.items():
            values = getattr(self, name)
            if values.shape != shape or not np.isfinite(values).all():
                raise BadRequest(f"A motion's {name} must be finite and of shape {shape}.")
        if not len(self.holding):
            object.__setattr__(self, "holding", np.zeros(count, np.uint8))
        if self.actions.shape != (count,) or self.holding.shape != (count,):
            raise BadRequest(f"A motion of {count} frames needs an action and a holding for each.")

    def __len__(self) -> int:
        return len(self.poses)

    def __getitem__(self, frames: slice) -> "Motion":
        return replace(self, **{name: getattr(self, name)[frames] for name in _PER_FRAME})

    @property
    def seconds(self) -> float:
        """How long it plays."""
        return len(self) / FPS

    def segments(self) -> list[tuple[str, int, int]]:
        """Each run of one action, as (action, first frame, one past its last frame)."""
        runs, first = [], 0
        for action, frames in groupby(self.actions.tolist()):
            runs.append((action, first, first + len(list(frames))))
            first = runs[-1][2]
        return runs

    def resumable(self, frame: int) -> int:
        """The first frame from `frame` on that a new goal can follow.

        A person who is half-way into or out of a seat finishes that movement first.
        """
        settled = np.flatnonzero(self.actions[frame:] != "transition")
        return frame + int(settled[0]) if len(settled) else len(self) - 1

    @staticmethod
    def join(parts: Sequence["Motion"]) -> "Motion":
        """Play one person's motions one after the other."""
        joined = {name: np.concatenate([getattr(p, name) for p in parts]) for name in _PER_FRAME}
        return replace(parts[0], **joined)  # type: ignore[arg-type]

    def save(self, path: str | Path) -> None:
        """Write an npz with AMASS's keys. A failure leaves no partial file."""
        poses = np.zeros((len(self), self.pose_width))
        poses[:, :_POSED_COLUMNS] = self.poses[:, :_POSED_COLUMNS]
        with replacing(path) as file:
            np.savez(
                file,
                poses=poses,
                trans=self.trans,
                betas=self.betas,
                gender="neutral",
                mocap_framerate=float(FPS),
                mocap_frame_rate=float(FPS),
                format_version=FORMAT_VERSION,
                body=self.body,
                joints=self.joints,
                actions=self.actions,
                holding=self.holding,
            )

    @staticmethod
    def load(path: str | Path) -> "Motion":
        """Read a file that `save` wrote."""
        try:
            with np.load(path) as file:
                if file["format_version"] > FORMAT_VERSION:
                    raise BadFile(f"{path} is from a newer release; upgrade to read it.")
                poses = file["poses"]
                return Motion(
                    np.pad(poses[:, :_POSED_COLUMNS], ((0, 0), (0, 72 - _POSED_COLUMNS))),
                    **{
                        key: file[key] for key in ("trans", "joints", "actions", "betas", "holding")
                    },
                    body=str(file["body"]),
                    pose_width=poses.shape[1],
                )
        except (
            OSError,
            ValueError,
            KeyError,
            TypeError,
            IndexError,
            EOFError,
            BadZipFile,
        ) as error:
            raise BadFile(
                f"Cannot read the motion {path} ({error}); give an npz from `motion-synth synth`."
            ) from error
