"""Pictures of a motion or a scene, written to files."""

from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from PIL import Image

from motion_synth_ros.body.model import Body
from motion_synth_ros.body.skeleton import Joint
from motion_synth_ros.errors import BadRequest, WrongBody
from motion_synth_ros.files import replacing
from motion_synth_ros.motion.motion import FPS, Motion
from motion_synth_ros.scene.scene import Scene
from motion_synth_ros.viewer import colours, shots
from motion_synth_ros.viewer.animation import write_gif, write_mp4
from motion_synth_ros.viewer.camera import Camera
from motion_synth_ros.viewer.canvas import Canvas
from motion_synth_ros.viewer.figure import Figure, facing
from motion_synth_ros.viewer.scenery import Scenery

_FILMS = {".gif": write_gif, ".mp4": write_mp4}
SUFFIXES = (".png", *_FILMS)
MOST_COLUMNS = 60
_COLUMNS = 6  # of a contact sheet, when no frames are named
_CLOSE_UPS = 4  # in a row of a preview
_MOST_POSES = 12  # in an overview
_POSE_GAP = 1.3  # metres between the poses of an overview, so that they do not overlap
_GUTTER = 4  # pixels


def check_suffix(path: str | Path, suffixes: Sequence[str] = SUFFIXES) -> str:
    """Return the suffix of a picture's path, or refuse it."""
    suffix = Path(path).suffix.lower()
    if suffix not in suffixes:
        raise BadRequest(f"Cannot draw to {path}; end the name in {' or '.join(suffixes)}.")
    if suffix == ".mp4" and not find_spec("av"):
        raise BadRequest("Writing MP4 needs the package av; run `pip install av`, or use .gif.")
    return suffix


def write_preview(path: str | Path, motion: Motion, body: Body, scene: Scene | None = None) -> None:
    """Write an overview above close-ups of the actions (.png), or a film (.gif or .mp4)."""
    _check(motion, body)
    if write_film := _FILMS.get(check_suffix(path)):
        with replacing(path) as file:
            write_film(file, motion, body, scene)
        return
    frames = _highlights(motion)
    row = _close_ups(motion, body, scene, frames, ["quarter"])[0]
    rows = [row[first : first + _CLOSE_UPS] for first in range(0, len(row), _CLOSE_UPS)]
    width = _CLOSE_UPS * (shots.CLOSE_UP[0] + _GUTTER) - _GUTTER
    canvas = shots.wide_shot(motion, scene, (width, width // 2))
    poses = _spread(motion, frames)
    tints = [colours.PERSON if frame in frames else colours.EARLIER_PERSON for frame in poses]
    canvas.draw_people([Figure.of(motion, body, frame) for frame in poses], tints)
    _save(path, [[shots.caption(canvas.picture(), f"{motion.seconds:.1f} s")], *rows])


def contact_sheet(
    path: str | Path,
    motion: Motion,
    body: Body,
    scene: Scene | None = None,
    frames: Sequence[int] | None = None,
    views: Sequence[str] = ("side", "front", "top"),
) -> None:
    """Write a PNG of close-ups: a column a frame, a row a view (see `shots.VIEWS`)."""
    _check(motion, body)
    check_suffix(path, [".png"])
    if frames is None:
        frames = _evenly(range(len(motion)), _COLUMNS)
    if not 0 < len(frames) <= MOST_COLUMNS or not all(abs(f + 0.5) < len(motion) for f in frames):
        raise BadRequest(f"Give 1 to {MOST_COLUMNS} frames, each below {len(motion)}.")
    if not views or not set(views) <= set(shots.VIEWS):
        raise BadRequest(f"Unknown views {list(views)}; choose from {', '.join(shots.VIEWS)}.")
    _save(path, _close_ups(motion, body, scene, [int(f) % len(motion) for f in frames], views))


def write_scene(
    path: str | Path, scene: Scene, people: Sequence[Motion] = (), body: Body | None = None
) -> None:
    """Write a PNG of a scene from above, x to the right and y away, with its walls cut low.

    `people` are drawn in their last frames, in `body` or else the open body.
    """
    check_suffix(path, [".png"])
    figures = []
    for person in people:
        body = body or Body.default()
        _check(person, body)
        figures.append(Figure.of(person, body, -1))
    sample = scene.points[:: max(len(scene.points) // 20_000, 1)]
    low, high = np.percentile(sample, [0.2, 99.8], axis=0)  # without stray points
    sample = sample[((sample >= low) & (sample <= high)).all(1)]
    framed = np.concatenate([sample, *(figure.spheres for figure in figures)])
    camera = Camera.framing(framed, -np.pi / 2 + 0.2, 1.0, (1400, 1000), 0.3)
    scenery = Scenery.around(scene, sample, 2.0, max(0.025, 2.5 / camera.scale))
    canvas = Canvas(camera)
    canvas.draw_scenery(scenery, ~scenery.walls | (scenery.heights < shots.LOW_WALL))
    canvas.draw_people(figures, [colours.PERSON] * len(figures))
    _save(path, [[canvas.picture()]])


def _check(motion: Motion, body: Body) -> None:
    if not len(motion):
        raise BadRequest("The motion has no frames; there is nothing to draw.")
    if motion.body != body.identity:
        raise WrongBody(f"The motion is for the body {motion.body}; draw it with that body.")


def _evenly(items: Sequence[int], most: int) -> list[int]:
    picks = np.linspace(0, len(items) - 1, min(most, len(items))).round().astype(int)
    return [items[pick] for pick in picks]


def _highlights(motion: Motion) -> list[int]:
    """Whole rows of frames: the middle of each action, then of the longest stretches between."""
    runs = motion.segments()
    between = ("idle", "walk", "run", "transition")
    frames = [(first + end) // 2 for action, first, end in runs if action not in between]
    frames = _evenly(frames, 2 * _CLOSE_UPS)
    while (not frames or len(frames) % _CLOSE_UPS) and len(frames) < len(motion):
        edges = np.array([-1, *frames, len(motion)])
        widest = np.diff(edges).argmax()
        frames.insert(widest, int(edges[widest] + edges[widest + 1]) // 2)
    return frames


def _spread(motion: Motion, highlights: list[int]) -> list[int]:
    """Frames whose poses stand clear of each other, actions first."""
    xy = motion.joints[:, Joint.PELVIS, :2]
    gap = max(_POSE_GAP, np.linalg.norm(np.diff(xy, axis=0), axis=1).sum() / _MOST_POSES)
    actions = [f for f in highlights if motion.actions[f] not in ("walk", "run", "transition")]
    frames: list[int] = []
    for frame in [*actions, *range(0, len(motion), 3)]:
        needed = _POSE_GAP / 2 if frame in actions else gap
        if (np.linalg.norm(xy[frames] - xy[frame], axis=1) > needed).all():
            frames.append(frame)
    return frames


def _close_ups(
    motion: Motion, body: Body, scene: Scene | None, frames: list[int], views: Sequence[str]
) -> list[list[Image.Image]]:
    places = motion.joints[frames, Joint.PELVIS]
    scenery = Scenery.around(scene, places, shots.CLOSE_REACH, shots.CLOSE_SPACING)
    people = [(Figure.of(motion, body, f), float(facing(motion[f : f + 1])[0])) for f in frames]
    rows = [[shots.close_up(*person, view, scenery) for person in people] for view in views]
    for picture, frame in zip(rows[0], frames, strict=True):
        shots.caption(picture, f"{frame / FPS:.2f} s  {motion.actions[frame]}  #{frame}", 13)
    return rows


def _save(path: str | Path, rows: list[list[Image.Image]]) -> None:
    width = max(sum(picture.width + _GUTTER for picture in row) for row in rows) - _GUTTER
    height = sum(row[0].height + _GUTTER for row in rows) - _GUTTER
    sheet, top = Image.new("RGB", (width, height), "white"), 0
    for row in rows:
        for column, picture in enumerate(row):
            sheet.paste(picture, (column * (picture.width + _GUTTER), top))
        top += row[0].height + _GUTTER
    with replacing(path) as file:
        sheet.save(file, "PNG", compress_level=3)
