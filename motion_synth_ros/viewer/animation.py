"""A motion as a GIF.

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
from motion_synth_ros.viewer.figure import Figure
from motion_synth_ros.viewer.shots import caption, wide_shot

SIZE = (800, 480)
MOST_PICTURES = 900  # a minute; longer motions play faster, since a GIF is built in memory
_SKIN_SHADES = 16  # more would look the same and compress worse
_BOX_SHADES = 4  # flat sides need few
_STRIDE = 2  # frames to a picture
_SHOT_SPAN = 7.0  # metres that one shot covers while the person stays large enough to watch


def write_animation(file: BinaryIO, motion: Motion, body: Body, scene: Scene | None) -> None:
    """Write a looping GIF."""
    stride = max(_STRIDE, -(-len(motion) // MOST_PICTURES))
    pictures = [
        picture
        for first, end in pairwise(_cuts(motion, stride))
        for picture in _film(motion[first:end], body, scene, stride)
    ]
    # GIF counts in hundredths of a second: round the clock, not each delay.
    clock = np.round(np.arange(len(pictures) + 1) * _STRIDE / FPS * 100)
    delays = (10 * np.diff(clock)).astype(int).tolist()
    duration = delays if len(delays) > 1 else delays[0]
    pictures[0].save(
        file, "GIF", save_all=True, append_images=pictures[1:], duration=duration, loop=0
    )


def _cuts(motion: Motion, stride: int) -> list[int]:
    """The first frame of each shot, and the end. Shots share the route evenly."""
    xy = motion.joints[::stride, Joint.PELVIS, :2]
    if np.ptp(xy, axis=0).max() <= _SHOT_SPAN:
        return [0, len(motion)]
    travelled = np.concatenate([[0], np.cumsum(np.linalg.norm(np.diff(xy, axis=0), axis=1))])
    shots = min(int(np.ceil(travelled[-1] / _SHOT_SPAN)), len(xy) // 20 + 1)
    firsts = np.searchsorted(travelled, np.arange(shots) * travelled[-1] / shots)
    return [*(stride * np.unique(firsts)).tolist(), len(motion)]


def _film(motion: Motion, body: Body, scene: Scene | None, stride: int) -> Iterator[Image.Image]:
    stage = wide_shot(motion, scene, SIZE)

    def draw(frame: int) -> Image.Image:
        canvas = stage.copy()
        canvas.draw_people([Figure.of(motion, body, frame)], [colours.PERSON])
        return caption(canvas.picture(), str(motion.actions[frame]))

    palette = _palette(caption(stage.picture(), "sit"))
    for frame in range(0, len(motion), stride):
        yield draw(frame).quantize(palette=palette, dither=Image.Dither.NONE)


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
