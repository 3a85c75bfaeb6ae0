"""What a text has told so far: the steps, what is in hand, where things are, and what "it" is."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from motion_synth_ros.errors import UnknownObject
from motion_synth_ros.language import names, nouns, qualities, rooms, things
from motion_synth_ros.language.names import Labels
from motion_synth_ros.language.phrases import Phrase, read_phrase
from motion_synth_ros.language.steps import FLOOR, Step, check_length, check_step

Place = dict[str, Any]  # the fields of a step that say where it is done


_FROM_A_SEAT = ("desk", "computer", "monitor", "keyboard", "mouse", "laptop")  # are reached


class Setting(NamedTuple):
    """What is known before the first word."""

    labels: Labels | None = None  # without them, whatever is named is taken to be there
    holding: bool = False
    posture: str = "stand"  # or "sit" or "lie"
    beside: tuple[str, int] | None = None  # the name and the id of the object that one is at
    origin: tuple[float, float] | None = None  # where one stands
    middle: Callable[[], tuple[float, float]] | None = None  # finds that of the room one is in
    finds: Callable[[Step], bool] = lambda _: True  # whether some object fits all of a step's words


@dataclass
class Story:
    """Its fields are replaced and never changed, so that a shallow copy can undo a clause."""

    setting: Setting
    posture: str
    held: tuple[str, ...]  # names, the newest last; "" for a thing from before the text
    steps: tuple[Step, ...] = ()
    notes: tuple[str, ...] = ()
    it: str = ""  # the small thing that was named last, unless furniture was named since
    room: str = ""
    places: dict[str, Place] = field(default_factory=dict)  # where each small thing was last
    shunned: tuple[tuple[str, str], ...] = ()  # actions and names that "don't" ruled out

    def has(self, phrase: Phrase | str) -> bool:
        """Whether the scene holds what a phrase names."""
        phrase = read_phrase(phrase) if isinstance(phrase, str) else phrase
        labels = self.setting.labels
        return labels is None or phrase.name == FLOOR or bool(names.match(phrase, labels).labels)

    def note(self, note: str) -> None:
        """Tell the user of something that was assumed or not heeded."""
        self.notes += (note,) * (note not in self.notes)

    def add(self, step: Step, place: Place | None = None) -> None:
        """Append a step, or refuse it."""
        step = check_step(replace(step, **(place or {})))
        phrase, labels = read_phrase(step.target), self.setting.labels
        if step.action in ("sit", "lie") and not step.target and self.posture == "stand":
            phrase = read_phrase("seat" if step.action == "sit" else "berth")
        if phrase.name and step.object_id is None and labels is not None and not self.has(phrase):
            raise names.missing(phrase, step.clause, labels)
        if phrase.name == FLOOR and (step.action == "go" or step.relation):
            raise UnknownObject(f"The floor is everywhere; name an object in '{step.clause}'.")
        self.steps += (step,)
        check_length(self.steps)
        if step.target:
            self.it = ""
        if step.action == "go" and rooms.room(phrase.name):
            self.room = phrase.name
        is_at_hand = nouns.restful(phrase.name) or nouns.is_a(phrase.name, *_FROM_A_SEAT)
        is_up = step.action == "reach" and not (self.posture == "sit" and is_at_hand)
        if step.action in ("sit", "lie", "go", "stand", "lean") or step.angle or is_up:
            self.posture = step.action if step.action in ("sit", "lie") else "stand"

    def last(self, *actions: str) -> int | None:
        """The latest step, of some actions or of any, that was done at an object or a point."""
        for index in reversed(range(len(self.steps))):
            step = self.steps[index]
            is_placed = step.target or step.point or step.action in ("sit", "lie")
            if is_placed and (not actions or step.action in actions):
                return index
        return None

    def place_of(self, index: int) -> Place:
        """The very place of an earlier step."""
        step = self.steps[index]
        if step.point:
            return {"point": step.point}
        name = read_phrase(step.target).name or ("seat" if step.action == "sit" else "berth")
        return {"target": name} if name == FLOOR else {"target": name, "same_as": index}

    def here(self) -> Place:
        """The place that the person is at, if any."""
        index = self.last("go", "sit", "lie", "reach", "lean")
        if any(step.offset for step in self.steps[index or 0 :]):
            return {}
        if index is not None:
            return self.place_of(index)
        beside = self.setting.beside
        return {"target": beside[0], "object_id": beside[1]} if beside else {}

    def named(self, phrase: Phrase, clause: str) -> Place:
        """The place of furniture, coordinates or a pronoun for them."""
        if phrase.point:
            return {"point": phrase.point}
        place: Place = {"target": phrase.text}
        if nouns.meaning(phrase.name) == FLOOR:
            place = {"target": FLOOR}
        elif phrase.is_pronoun:
            index = self.last()
            place = self.here() if index is None or phrase.name == "here" else self.place_of(index)
            if not place:
                raise UnknownObject(
                    f"Nothing is named before '{phrase.name}' in '{clause}'; name the object."
                )
        elif phrase.name in ("one", "ones") and (index := self.last()) is not None:
            return self.named(replace(phrase, name=self.place_of(index).get("target", "")), clause)
        elif phrase.is_plain and (index := self._used(phrase.name)) is not None:
            place = {"target": phrase.name, "same_as": index}
        return place | {"side": phrase.side, "height": phrase.height}

    def holds(self, name: str) -> str | None:
        """The thing in hand that a name means."""
        return next((each for each in self.held[::-1] if things.same(name, each)), None)

    def whereabouts(self, name: str) -> Place:
        """Where a small thing was last."""
        known = [each for each in self.places if things.same(name, each)]
        return self.places[known[-1]] if known else {}

    def remember(self, name: str, place: Place) -> None:
        """Keep in mind where a small thing is."""
        self.places = {k: v for k, v in self.places.items() if k != name} | {name: place}

    def _used(self, name: str) -> int | None:
        """The earlier step whose object "the X" means.

        Not one that only went to any X: the nearest is then the same, but another may be taken if
        that one proves unfit.
        """
        for index in reversed(range(len(self.steps))):
            step = self.steps[index]
            earlier = read_phrase(step.target)
            if step.relation == "at" and nouns.restful(name) and step is self.steps[-1]:
                return None
            if earlier.name and nouns.is_a(earlier.name, name):
                is_any = step.action == "go" and step.same_as is None and earlier.is_plain
                is_any &= not set(earlier.adjectives) & qualities.SAME
                return None if is_any and index == len(self.steps) - 1 else index
        return None
