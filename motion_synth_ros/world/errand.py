"""What a person is asked to do, and how far they have got with it."""

import re
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from motion_synth_ros.errors import BadRequest, Code, MotionSynthError
from motion_synth_ros.goals.request import Request
from motion_synth_ros.world.timeline import Revision, Timeline

if TYPE_CHECKING:
    from motion_synth_ros.synthesizer import Plan, Synthesizer

DEFAULT_ID = "human"
_LONGEST_ID = 64
_ID = re.compile(r"[A-Za-z0-9]+(_[A-Za-z0-9]+)*")  # what a topic's name and a frame's can hold


class Cancelled(MotionSynthError):
    """The errand was cancelled, or another took its place."""

    code = Code.CANCELLED


def check_id(human_id: str) -> None:
    """Refuse an id that could not name a topic."""
    if len(human_id) > _LONGEST_ID or not _ID.fullmatch(human_id):
        raise BadRequest(
            f"The id {human_id[:_LONGEST_ID]!r} cannot name a topic; use at most "
            f"{_LONGEST_ID} letters, digits and single underscores between them."
        )


@dataclass(frozen=True)
class Order:
    """A request for one person. Without `start`, `begin` or `after`, it follows their motion."""

    request: Request
    human_id: str = DEFAULT_ID
    not_before: float = 0.0  # a frame of the followed clock
    yields: bool | None = None  # to the robot; without it, as before, and a newcomer does
    keeps_engine: bool = False  # use the person's last engine rather than the request's

    def __post_init__(self) -> None:
        check_id(self.human_id)


@dataclass(eq=False)
class Errand:
    """A plan in play. Frames are those of the world's clock."""

    human_id: str
    synthesizer: "Synthesizer"  # of the scene that it was planned in
    plan: "Plan"
    complete: bool  # all its frames are made; a change of plan may undo that
    revisions: list[Revision] = field(default_factory=list)  # only grows: any thread may read it
    end: int = 0  # one past its last frame so far
    error: Exception | None = None  # why it ends early
    replaced: bool = False  # by a newer errand, from `end` on

    @property
    def first(self) -> int:
        """The frame at which it starts."""
        return self.revisions[0].first

    def give_way(self, frame: int, why: Cancelled | None = None) -> None:
        """Let a newer errand take over at a frame, unless this one is over by then."""
        if not self.complete or self.end > frame:
            self.error = self.error or why or Cancelled("A newer goal took this one's place.")
            self.end, self.complete, self.replaced = min(self.end, frame), True, True

    def action_at(self, frame: int) -> str:
        """What the person does at a frame; empty before the errand starts."""
        for revision in reversed(self.revisions):
            if revision.first <= frame:
                actions = revision.motion.actions
                return str(actions[min(frame - revision.first, len(actions) - 1)])
        return ""

    def whole(self) -> Revision:
        """All its frames as one revision."""
        timeline = Timeline(self.revisions[0])
        for revision in self.revisions[1:]:
            timeline.apply(revision)
        motion = timeline.frames(self.first, max(self.end, self.first + 1))
        return Revision(self.human_id, timeline.revision, self.first, motion, self.complete)
