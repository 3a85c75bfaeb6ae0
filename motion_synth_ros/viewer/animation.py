"""A motion as a GIF or an MP4.

The camera stands still and cuts when the person has gone far, so that frames differ only around
the person and the file stays small.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import BinaryIO

import numpy as np
from PIL import Image

from motion_synth_ros.body.model import Body
from motion_synth_ros.body.skeleton import Joint
from motion_synth_ros.motion.motion import FPS, Motion
from motion_synth_ros.scene.scene import Scene
from motion_synth_ros.viewer import colours
from motion_synth_ros.viewer.canvas import Canvas
from motion_synth_ros.viewer.figure import Figure
from motion_synth_ros.viewer.shots import caption, wide_shot

SIZE = (800, 480)
MOST_PICTURES = 900  # a minute; longer motions play faster, since a GIF is built in memory
_SKIN_SHADES = 16  # more would look the same and compress worse
_BOX_SHADES = 4  # flat sides need few
_STRIDE = 2  # frames to a picture
_QUALITY = "20"  # x264's rate factor: the cloud's grain survives
_SHOT_SPAN = 7.0  # metres that one shot covers while the person stays large enough to watch


def write_gif(file: BinaryIO, motion: Motion, body: Body, scene: Scene | None) -> None:
    """Write a looping GIF."""
    stride = max(_STRIDE, -(-len(motion) // MOST_PICTURES))
    pictures: list[Image.Image] = []
    for stage, film in _shots(motion, body, scene, stride):
        palette = _palette(caption(stage.picture(), "sit"))
        pictures += (each.quantize(palette=palette, dither=Image.Dither.NONE) for each in film)
    # GIF counts in hundredths of a second: round the clock, not each delay.
    clock = np.round(np.arange(len(pictures) + 1) * _STRIDE / FPS * 100)
    delays = (10 * np.diff(clock)).astype(int).tolist()
    duration = delays if len(delays) > 1 else delays[0]
    pictures[0].save(
        file, "GIF", save_all=True, append_images=pictures[1:], duration=duration, loop=0
    )


def write_mp4(file: BinaryIO, motion: Motion, body: Body, scene: Scene | None) -> None:
    """Write H.264 with a picture for every frame, in the form that browsers and slides play."""
    import av

    with av.open(file, "w", format="mp4") as container:
        stream = container.add_stream("h264", FPS, {"crf": _QUALITY, "preset": "veryfast"})
        stream.width, stream.height, stream.pix_fmt = *SIZE, "yuv420p"
        for _, film in _shots(motion, body, scene, 1):
            for picture in film:
                container.mux(stream.encode(av.VideoFrame.from_ndarray(np.array(picture), "rgb24")))
        container.mux(stream.encode())


def _shots(
    motion: Motion, body: Body, scene: Scene | None, stride: int
) -> Iterator[tuple[Canvas, Iterator[Image.Image]]]:
    """Each shot's background, and its pictures."""
    for first, end in pairwise(_cuts(motion, stride)):
        stage = wide_shot(motion[first:end], scene, SIZE)
        yield stage, _film(stage, motion[first:end:stride], body)


def _cuts(motion: Motion, stride: int) -> list[int]:
    """The first frame of each shot, and the end. Shots share the route evenly."""
    xy = motion.joints[::stride, Joint.PELVIS, :2]
    if np.ptp(xy, axis=0).max() <= _SHOT_SPAN:
        return [0, len(motion)]
    travelled = np.concatenate([[0], np.cumsum(np.linalg.norm(np.diff(xy, axis=0), axis=1))])
    shots = min(int(np.ceil(travelled[-1] / _SHOT_SPAN)), len(xy) // 20 + 1)
    firsts = np.searchsorted(travelled, np.arange(shots) * travelled[-1] / shots)
    return [*(stride * np.unique(firsts)).tolist(), len(motion)]


def _film(stage: Canvas, motion: Motion, body: Body) -> Iterator[Image.Image]:
    for frame, action in enumerate(motion.actions):
        canvas = stage.copy()
        canvas.draw_people([Figure.of(motion, body, frame)], [colours.PERSON])
        yield caption(canvas.picture(), str(action))


def _palette(background: Image.Image) -> Image.Image:
    """Colours for a shot: the scenery's in light and in shadow, and a few for person and box."""
    still = np.array(background).reshape(-1, 3)[::5]
    shadows = still[::4] * np.linspace(0.5, 1, len(still[::4]))[:, None]
    scenery = Image.fromarray(np.vstack([still, shadows]).astype(np.uint8)[None])
    shades = {colours.PERSON: _SKIN_SHADES, colours.CARRIED: _BOX_SHADES}
    own = np.vstack([np.outer(np.linspace(0.42, 1.14, n), tint) for tint, n in shades.items()])
    # One index is left for the "unchanged" that keeps the file small.
    table = scenery.quantize(255 - len(own), Image.Quantize.MAXCOVERAGE, 3).getpalette()
    palette = Image.new("P", (1, 1))
    palette.putpalette([*own.clip(max=255).astype(int).ravel().tolist(), *(table or [])])
    return palette
