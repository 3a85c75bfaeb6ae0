"""Watches the next few seconds of every reservation, and replans those that have gone wrong."""

import math

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.errors import MotionSynthError
from motion_synth_ros.motion.motion import FPS
from motion_synth_ros.planning.outlines import centres, gaps
from motion_synth_ros.world.cast import LEAD, Cast
from motion_synth_ros.world.person import Person
from motion_synth_ros.world.pilot import Draft
from motion_synth_ros.world.traffic import ROBOT, Presence, Traffic

REACTION = LEAD  # frames from the tick that holds a robot's pose to the first new frame
DELAY = 10  # frames from any other decision to its first frame
_STRIDE = 3  # frames between those that are compared
_WATCHED = np.arange(0, 5 * FPS, _STRIDE)  # frames ahead, for people
_GUESSED = np.arange(0, 7 * FPS // 2, _STRIDE)  # and for the robot, which may yet turn
_ALARM = 0.1  # metres from the robot at which a plan has gone wrong; well within its berth
_MOVING = 0.15  # m/s; whoever is slower does not walk into anything
_BETTER = 0.7  # share of the intrusion that a new plan must stay under
_CALM = 6  # frames before a person is replanned again
_NOTICE = 7 * FPS // 2  # frames before a meeting from which a plan is changed: earlier ones stay
_RECONSIDER = (3 * FPS // 2, 6 * FPS)  # frames before a halt in which it may yet be called off


def redraft(cast: Cast, person: Person, wanted: int) -> Draft | None:
    """Plan anew from the frame `wanted` on, or as soon after as the person is free to change."""
    pilot, timeline = person.pilot, person.timeline
    after, cut = timeline.cut(max(wanted, pilot.began))
    task = pilot.agenda.task_at(cut)
    if task and task.arrival < cut and task.end < math.inf:  # what has been begun is finished
        after, cut = timeline.cut(int(task.end))
        task = pilot.agenda.task_at(cut)
    if task is None or task.arrival < cut:
        return None
    try:
        return pilot.draft(max(cut, wanted), None if cut == pilot.end else after)
    except MotionSynthError as error:
        cast.halt(person, error, wanted)
        return None


def mind_robot(cast: Cast, person: Person) -> None:
    """Replan a person who is about to walk into the robot."""
    frames, robot = cast.now + REACTION + _GUESSED, cast.robot.presence
    if robot and person.yields and _intrusion(person.presence, Traffic({ROBOT: robot}), frames):
        _replan(cast, person, cast.now + REACTION, frames)


def mind_each_other(cast: Cast) -> None:
    """Where two reservations meet, replan whoever moves then; of two, the one who planned last."""
    people, frames = list(cast.people.values()), cast.now + DELAY + _WATCHED
    if len(people) < 2:
        return
    outlines = np.array([person.presence.at(frames) for person in people])
    ends = outlines[..., :4].reshape(len(people), -1, 2)
    radii = outlines[..., 4].max(1, keepdims=True)
    is_within = (ends.min(1) - radii)[:, None] < ends.max(1) + radii
    for pair in np.argwhere(np.triu((is_within & is_within.swapaxes(0, 1)).all(-1), 1)):
        both = [people[index] for index in pair]
        apart = gaps(*(person.presence.at(frames) for person in both))
        is_hit = apart < min(apart[0] - _ALARM / 2, 0)  # two who were put in one place may part
        if not is_hit.any():
            continue
        meeting = int(frames[is_hit.argmax()])
        for person in sorted(both, key=lambda p: (bool(p.presence.rests(meeting)), -_planned(p))):
            wanted = max(cast.now + DELAY, min(meeting - _NOTICE, person.timeline.end))
            if _replan(cast, person, wanted, frames):
                break


def reconsider(cast: Cast, person: Person) -> None:
    """Call off a halt that is drawing near, if the way has opened."""
    halt = person.pilot.held_since
    if _RECONSIDER[0] < halt - cast.now < _RECONSIDER[1]:
        wanted = max(cast.now + DELAY, min(int(halt) - 3 * FPS, person.timeline.end))
        draft = redraft(cast, person, wanted)
        if draft is None or draft.move.stretch is None:
            return
        is_further = not draft.move.is_halt or draft.first + draft.move.arrival > halt + 2 * FPS
        if is_further and not _intrusion(
            _with(person, draft), person.pilot.traffic(), wanted + _WATCHED
        ):
            cast.follow(person, draft)


def _replan(cast: Cast, person: Person, wanted: int, frames: Array) -> bool:
    """Take up a new plan if it intrudes less at `frames`, and say whether it does not at all."""
    if cast.now < person.next_replan:
        return False
    person.next_replan = cast.now + _CALM
    if (draft := redraft(cast, person, wanted)) is None:
        return False
    traffic = person.pilot.traffic()
    old, new = (_intrusion(p, traffic, frames) for p in (person.presence, _with(person, draft)))
    if new < _BETTER * old:
        cast.follow(person, draft.hurried() if draft.first <= cast.now + DELAY else draft)
    return new == 0 < old


def _with(person: Person, draft: Draft) -> Presence:
    return person.presence.revised(draft.first, draft.move.forecast, draft.first - 2 * _NOTICE)


def _planned(person: Person) -> int:
    return person.pilot.current.first if person.pilot.current else 0


def _intrusion(own: Presence, traffic: Traffic, frames: Array) -> float:
    """How deep and how fast someone moves into the others, summed over `frames`."""
    outlines = own.at(frames)
    alarms = np.array([_ALARM * (name == ROBOT) for name in traffic.presences])
    depths = (alarms - gaps(outlines[:, None], traffic.at(frames))).clip(0).sum(1)
    if not depths.any():
        return 0.0
    steps = centres(own.at(frames + _STRIDE)) - centres(own.at(frames - _STRIDE))
    speeds = np.hypot(*steps.T) * FPS / (2 * _STRIDE)
    return float(depths @ (speeds * (speeds > _MOVING)))
