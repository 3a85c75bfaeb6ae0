"""SAMP's tables 1 and 4: how varied the reactive engine is, and how near to mocap."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
from scipy.spatial.distance import pdist

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.model import Body
from motion_synth_ros.body.rig import Rig
from motion_synth_ros.body.rotations import turn
from motion_synth_ros.body.skeleton import POSED
from motion_synth_ros.errors import MotionSynthError
from motion_synth_ros.evaluation import metrics
from motion_synth_ros.evaluation.tables import Table
from motion_synth_ros.evaluation.trials import bare_room
from motion_synth_ros.motion.frames import SIX, YAW, place_of, posed
from motion_synth_ros.motion.motion import FPS, Motion
from motion_synth_ros.motion.states import LIE, SIT, action_of, states
from motion_synth_ros.motion.track import RUNNING, smooth_track
from motion_synth_ros.synthesizer import Synthesizer
from motion_synth_ros.training.furniture import Model
from motion_synth_ros.training.mocap import Clip
from motion_synth_ros.training.walks import walking_spans

RUNS = 10  # of each request, from one start, as in the paper
_PAPER = {"walk": "5.63 of 5.95", "run": "5.75 of 7.74", "sit": "5.05 of 5.18"}
_PAPER |= {"lie": "6.69 of 7.52"}
_CATEGORIES = {"sit": ("sit", "sit_idle", ""), "lie": ("lie", "")}
_CORNERS = (7, 7), (-7, 7), (-7, -7), (7, -7)  # metres: the paper's four directions
_WALKING = 0.5  # m/s
_SAMPLE = 2000  # frames among which distances are taken


def variety_table(clips: Sequence[Clip], furniture: Sequence[Model], runs: int = RUNS) -> Table:
    """Repeat one request of each action with other seeds, and measure it as all mocap is."""
    rows: list[tuple[object, ...]] = []
    made, rig = _synthesised(furniture, runs), Rig.of(Body.default())
    for action, paper in _PAPER.items():
        takes = [
            take
            for clip in clips
            for take in (walking_spans(clip, rig) if action in ("walk", "run") else [clip.frames])
            if clip.category in _CATEGORIES.get(action, [clip.category])
        ]
        ours, real = (_features(frames, action, rig) for frames in (made[action], takes))
        if min(len(ours), len(real)) < 2:
            rows.append((action, "no frames", "", "", "", paper))
            continue
        apd = [float(pdist(_evenly(poses)).mean()) for poses in (ours, real)]
        distance = metrics.frechet(ours, real)
        figures = *np.round(apd, 2), round(100 * apd[0] / apd[1]), round(distance, 1)
        rows.append((action, *figures, paper))
    header = ("", "APD", "of mocap", "share, %", "Fréchet distance", "the paper's APD")
    return f"Variety of the reactive engine: {runs} runs of each request", header, rows


def _synthesised(furniture: Sequence[Model], runs: int) -> dict[str, list[Array]]:
    """The frames of every run, by action."""
    hall, made = Synthesizer(bare_room(9, np.zeros((0, 3)), "")), defaultdict(list)

    def repeat(action: str, synthesizer: Synthesizer, texts: list[str], y: float) -> list[Array]:
        frames = []
        for seed in range(runs):
            text = texts[seed % len(texts)]
            plan = synthesizer.plan(text, start=(0, y, 0), seed=seed, engine="reactive")
            person = plan.itinerary.director.poser.person
            frames += [person.frames(Motion.join(list(synthesizer.stream(plan))))]
        return frames

    for action in ("walk", "run"):
        made[action] = repeat(action, hall, [f"{action} to {corner}" for corner in _CORNERS], 0)
    for action, category in (("sit", "sofa"), ("lie", "bed")):
        for model in (model for model in furniture if model.category == category):
            room = Synthesizer(bare_room(4, model.points, category))
            try:
                made[action] = repeat(action, room, [f"{action} on the {category}"], -3)
                break
            except MotionSynthError:
                continue
    return made


def _features(takes: Iterable[Array], action: str, rig: Rig) -> Array:
    """The paper's local pose (N, 264) in the frames that show an action.

    Those are the joints' positions in metres, rotations in two columns, and velocities in m/s,
    all relative to the pelvis and its heading.
    """
    rows = [np.zeros((0, 12 * POSED))]
    for frames in takes:
        joints, yaws = posed(frames, rig.rest[:POSED])[1], -frames[:, YAW, None]
        places = turn(joints - joints[:, :1], yaws)
        velocity = np.gradient(places, axis=0) * FPS
        speed = np.hypot(*np.gradient(smooth_track(place_of(frames))[:, :2], axis=0).T) * FPS
        resting = action_of(states(frames, rig.rest))
        shows = {
            "walk": (speed > _WALKING) & (speed <= RUNNING),
            "run": speed > RUNNING,
            "sit": resting == SIT,
            "lie": resting == LIE,
        }
        local = np.hstack(
            [part.reshape(len(frames), -1) for part in (places, frames[:, SIX], velocity)]
        )
        rows.append(local[shows[action]])
    return np.concatenate(rows)


def _evenly(rows: Array) -> Array:
    return np.asarray(rows[np.linspace(0, len(rows) - 1, min(len(rows), _SAMPLE)).astype(int)])
