"""What a text has told so far: the steps, what is in hand, where things are, and what "it" is."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from motion_synth_ros.errors import UnknownObject
from motion_synth_ros.language import nouns, rooms, things
from motion_synth_ros.language.grammar.drafts import Draft
from motion_synth_ros.language.grammar.phrases import YOU, Phrase, Relation, read_phrase
from motion_synth_ros.language.objects import names
from motion_synth_ros.language.steps import ACTIONS, FLOOR, Step, check_length, check_step

Place = dict[str, Any]  # the fields of a step that say where it is done
_WALKED_TO = ("go", "sit", "lie", "reach", "lean")
_FROM_A_SEAT = ("desk", "computer", "monitor", "keyboard", "mouse", "laptop")  # are reached


def name_at(place: Place) -> str:
    """The bare name of a place's object, if it has one."""
    return read_phrase(place.get("target", "")).name


class Setting(NamedTuple):
    """What is known before the first word."""

    labels: names.Labels | None = None  # without them, whatever is named is taken to be there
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
    drafts: Sequence[Draft] = ()  # of the last clause, for "again"
    it: str = ""  # the small thing that was named last, unless furniture was named since
    room: str = ""
    places: dict[str, Place] = field(default_factory=dict)  # where each small thing was last
    shunned: tuple[tuple[str, str], ...] = ()  # deeds and names that "don't" ruled out

    @property
    def may_sit(self) -> bool:
        """Whether a deed may seat the person unasked."""
        return ("sit", "") not in self.shunned and self.has("seat")

    def shunning(self, deed: str) -> list[str]:
        """The names that a deed must keep off."""
        return [name for each, name in self.shunned if each == deed and name]

    def has(self, phrase: Phrase | str) -> bool:
        """Whether the scene holds what a phrase names."""
        phrase = read_phrase(phrase) if isinstance(phrase, str) else phrase
        labels = self.setting.labels
        return labels is None or phrase.name == FLOOR or bool(names.match(phrase, labels).labels)

    def note(self, note: str) -> None:
        """Tell the user of something that was assumed or not heeded."""
        self.notes += (note,) * (note not in self.notes)

    def pass_over(self, relations: Sequence[Relation]) -> None:
        """Tell the user of relations that are not heeded."""
        for relation in relations:
            self.note(f"Not heeded: '{relation.words}'.")

    def add(self, step: Step, place: Place | None = None) -> None:
        """Append a step, or refuse it. A place's side and height are heeded where they can be."""
        heeded = ACTIONS[step.action].takes.split() * (step.action != "look")
        for name, value in (place or {}).items():
            if name not in ("side", "height") or (value and name in heeded):
                step = replace(step, **{name: value})
        phrase = read_phrase(check_step(step).target)
        if not step.target and self.posture == "stand":
            phrase = read_phrase(names.ANY.get(step.action, ""))
        if phrase.point or (phrase.name and step.object_id is None and not self.has(phrase)):
            raise names.missing(phrase, step.clause, self.setting.labels or ())
        if step.action in ("reach", "lean") and rooms.room(phrase.name):
            raise UnknownObject(f"A room cannot be touched; name an object in '{step.clause}'.")
        if phrase.name == FLOOR and (step.action == "go" or step.relation):
            raise UnknownObject(f"The floor is everywhere; name an object in '{step.clause}'.")
        self.steps += (step,)
        check_length(self.steps)
        self.it = "" if step.target else self.it
        if step.action == "go" and rooms.room(phrase.name):
            self.room = phrase.name
        is_at_hand = nouns.restful(phrase.name) or nouns.is_a(phrase.name, *_FROM_A_SEAT)
        is_seated = step.action == "reach" and self.posture == "sit" and is_at_hand
        if (step.action in (*_WALKED_TO, "stand") or step.angle) and not is_seated:
            self.posture = step.action if step.action in ("sit", "lie") else "stand"

    def visits(self, *actions: str) -> list[int]:
        """The steps that were done at an object or a point: of some actions, or all that walk."""
        return [
            index
            for index, step in enumerate(self.steps)
            if step.action in (actions or _WALKED_TO)
            and (step.target or step.point or step.action in names.ANY)
        ]

    def last(self, *actions: str) -> int | None:
        """The latest step, of some actions or of any, that was done at an object or a point."""
        return max(self.visits(*actions or ACTIONS), default=None)

    def place_of(self, index: int) -> Place:
        """The very place of an earlier step."""
        step = self.steps[index]
        if step.point:
            return {"point": step.point}
        name = read_phrase(step.target).name or names.ANY[step.action]
        return {"target": name} if name == FLOOR else {"target": name, "same_as": index}

    def here(self) -> Place:
        """The place that the person is at, if any."""
        index, beside = self.last(*_WALKED_TO), self.setting.beside
        if any(step.offset for step in self.steps[index or 0 :]):
            return {}
        if index is not None:
            return self.place_of(index)
        return {"target": beside[0], "object_id": beside[1]} if beside else {}

    def named(self, phrase: Phrase, clause: str) -> Place:
        """The place of furniture, coordinates or a pronoun for them."""
        place, index = Place(target=phrase.text), self.last()
        if phrase.point:
            return {"point": phrase.point}
        if nouns.meaning(phrase.name) == FLOOR:
            beside = [r for r in phrase.relations if r.landmark.name != YOU]
            for relation in beside[:1]:  # "the floor next to the bed"
                self.add(Step("go", clause), self.named(relation.landmark, clause))
            return {"target": FLOOR}
        if phrase.name in ("one", "ones") and index is not None:
            return self.named(replace(phrase, name=name_at(self.place_of(index))), clause)
        if phrase.is_pronoun:
            place = self.here() if index is None or phrase.name == "here" else self.place_of(index)
            self.pass_over(phrase.relations)
        elif phrase.is_plain and (index := self._used(phrase.name)) is not None:
            place["same_as"] = index
        if not place:
            raise UnknownObject(
                f"Nothing is named before '{phrase.name}' in '{clause}'; name the object."
            )
        return place | {"side": phrase.side, "height": phrase.height}

    def meant(self, phrase: Phrase, in_hand: bool = False) -> Phrase:
        """A phrase with the name of the small thing that its pronoun stands for, if it does."""
        is_pronoun = phrase.is_pronoun and phrase.name not in ("there", "here")
        name = self.held[-1] if in_hand and self.held and not self.holds(self.it) else self.it
        return (
            replace(phrase, name=name) if name and (is_pronoun or phrase.text == "one") else phrase
        )

    def each_of(self, phrase: Phrase) -> list[Phrase]:
        """Each of "A and B", or the first of "A or B" that the scene has."""
        named = [replace(phrase, others=()), *phrase.others]
        if " or " not in phrase.said:
            return named
        return [replace(next(filter(self.has, named), named[0]), relations=phrase.relations)]

    def holds(self, name: str) -> str | None:
        """The thing in hand that a name means."""
        return next((each for each in self.held[::-1] if things.same(name, each)), None)

    def whereabouts(self, name: str) -> Place:
        """Where a small thing was last."""
        known = [each for each in self.places if things.same(name, each)]
        return self.places[known[-1]] if known else {}

    def remember(self, name: str, place: Place | None = None) -> None:
        """Keep in mind where a small thing is: at a place, or at that of the last step."""
        place = place or self.place_of(len(self.steps) - 1)
        self.places = {k: v for k, v in self.places.items() if k != name} | {name: place}

    def _used(self, name: str) -> int | None:
        """The earlier step whose object "the X" means.

        Not one that has just gone to any X: the nearest is then the same, but another may be taken
        if that one proves unfit.
        """
        for index, step in reversed(list(enumerate(self.steps))):
            earlier = read_phrase(step.target)
            if earlier.name and nouns.is_a(earlier.name, name):
                is_any = step.action == "go" and step.same_as is None and earlier.is_plain
                return None if is_any and index == len(self.steps) - 1 else index
        return None
