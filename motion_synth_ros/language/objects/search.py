"""Finds the objects of a scene that a step's words may mean."""

from dataclasses import dataclass, field, replace

from motion_synth_ros.errors import UnknownObject
from motion_synth_ros.language import nouns, rooms
from motion_synth_ros.language.grammar import qualities
from motion_synth_ros.language.grammar.phrases import YOU, Phrase, Relation, read_phrase
from motion_synth_ros.language.grammar.tokens import words as plain
from motion_synth_ros.language.objects import layout, names, relations, selection
from motion_synth_ros.language.objects.layout import View
from motion_synth_ros.language.objects.relations import Objects
from motion_synth_ros.language.steps import FLOOR, Step
from motion_synth_ros.scene.labels import words
from motion_synth_ros.scene.objects import SceneObject
from motion_synth_ros.scene.scene import Scene

_AT = 0.6  # metres; a seat nearer than this to a table stands at that table
_AT_SCREEN = 1.2  # and to what stands on the table


@dataclass
class Search:
    """One step's search. Without a view, words that depend on the person are passed over."""

    scene: Scene
    clause: str
    view: View | None = None
    unheeded: list[str] = field(default_factory=list)  # words that the scene cannot bear out
    notes: list[str] = field(default_factory=list)
    is_open: bool = False  # the view may still tell the objects apart

    def of_step(self, step: Step, same: SceneObject | None = None) -> Objects:
        """Every object that would do. None for a step that needs none, or means the floor."""
        found = self._named(step, same)
        return self._seats_at(found) if found and step.relation == "at" else found

    def find(self, phrase: Phrase) -> Objects:
        """The objects that fit all that can be checked of a phrase; there is at least one."""
        match = names.match(phrase, self._labels)
        # "The table" is a plain table if there is one, but "the table by the sofa" may be any.
        is_placed = any(names.match(r.landmark, self._labels).labels for r in phrase.relations)
        found = [
            obj
            for obj in self.scene.objects
            if obj.label in match.labels or (is_placed and nouns.is_a(words(obj.label), match.name))
        ]
        if match.is_broader and (found := selection.of_shape(self.scene, found, match.name)):
            broader = words(found[0].label)
            self.notes.append(f"The labels have no {match.name}: a {broader} stands for it.")
        if not found:
            raise names.missing(phrase, self.clause, self._labels)
        if (number := phrase.number) is not None:
            found = self._some(selection.numbered(found, number), found, f"number {number}")
        for word in match.adjectives:
            is_colour = word in qualities.COLOURS or word in qualities.TONES
            if is_colour and any(obj.colour for obj in found):
                found = self._some(selection.coloured(found, word), found, word)
            elif is_colour or word in qualities.UNSEEN:
                self.unheeded.append(word)
        said = list(phrase.relations)
        if match.modifier:  # a "kitchen sink" is a sink by the kitchen
            said.insert(
                0, Relation("near", f"by the {match.modifier}", read_phrase(match.modifier))
            )
        sides = [r for r in said if r.words.startswith(("from the left", "from the right"))]
        found = self._related(found, [relation for relation in said if relation not in sides])
        for word in reversed(match.adjectives):
            self.is_open |= word in qualities.CHOOSING
            if word in qualities.SIZES:
                found = selection.sized(found, word)
            elif word in qualities.CHOOSING and self.view is not None:
                side = sides[0].landmark.name if sides else ""
                chosen = selection.chosen(self.scene, found, word, self.view, side)
                found = self._some(chosen, found, f"the {word} one")
        return found

    @property
    def _labels(self) -> names.Labels:
        return tuple(obj.label for obj in self.scene.objects)

    def _named(self, step: Step, same: SceneObject | None) -> Objects:
        objects, target = self.scene.objects, plain(step.target)
        if step.object_id is not None:
            if not 0 <= step.object_id < len(objects):
                raise UnknownObject(
                    f"No object has the id {step.object_id}; give 0 to {len(objects) - 1}."
                )
            return [objects[step.object_id]]
        if target != step.target and step.target in self._labels:  # "SofaC_01_001"
            return [obj for obj in objects if obj.label == step.target]
        if same and target in ("", *names.ANY.values()):
            return [same]
        phrase = read_phrase(target or names.ANY.get(step.action, ""))
        if phrase.name == FLOOR or not (phrase.name or step.target):
            return []
        # After "sit at the table" the earlier object is a chair, which "it" does not mean.
        if same and same.label in names.match(phrase, self._labels).labels:
            return [same]
        return self.find(phrase)

    def _related(self, found: Objects, said: list[Relation]) -> Objects:
        """Apply each relation to the landmark before it if it fits there, or else to `found`."""
        marks = [self._marks(relation.landmark) for relation in said]
        is_taken = [False] * len(said)
        for k in reversed(range(1, len(said))):
            is_own = said[k].kind in ("with", "not") or said[k].landmark.name == YOU
            before = None if is_own or said[k - 1].landmark.name == "wall" else marks[k - 1]
            if before and (narrowed := self._fitting(before, said[k], marks[k])):
                marks[k - 1], is_taken[k] = narrowed, True
        for relation, own, is_hint in zip(said, marks, is_taken):
            is_hint |= relation.words.startswith("towards")
            is_hint |= relation.landmark.name == YOU and len(found) == 1
            if (fitting := self._fitting(found, relation, own)) is None:
                self.unheeded.append(relation.words)
            elif fitting or not is_hint:
                found = self._some(fitting, found, relation.words)
        return found

    def _marks(self, landmark: Phrase) -> Objects | None:
        """The objects of a landmark by itself. None if it is no object that a scan would hold."""
        landmark = replace(landmark, relations=(), others=())
        if landmark.is_pronoun:
            return list(self.view.used[-1:]) if self.view and self.view.used else None
        if landmark.name in ("", YOU) or rooms.room(landmark.name):
            return None
        is_there = names.match(landmark, self._labels).labels
        return (
            self.find(landmark) if is_there or not (landmark.is_small or landmark.is_spot) else None
        )

    def _fitting(self, found: Objects, relation: Relation, marks: Objects | None) -> Objects | None:
        """Those that lie as a relation says. None if that cannot be told."""
        scene, view, (kind, said, landmark) = self.scene, self.view, relation
        self.is_open |= landmark.name == YOU or landmark.is_pronoun
        if view is None and (landmark.name == YOU or landmark.is_pronoun):
            return found
        if view is not None and landmark.name == YOU:
            if said.startswith("at the ") and kind in qualities.SIDES:  # "the one on the left"
                return selection.chosen(scene, found, kind, view)
            return relations.of_person(scene, found, kind, view)
        if room := rooms.room(landmark.name):
            inside = relations.in_room(scene, found, room)
            if inside is None and said.startswith("in "):
                raise names.missing(landmark, self.clause, self._labels)
            if kind == "not" and inside is not None:
                return [obj for obj in found if obj not in inside]
            return inside and selection.placed(scene, inside, landmark.part)
        if landmark.is_spot:
            return selection.placed(
                scene, found, landmark.part or landmark.name.replace("room", "")
            )
        return marks and self._of_marks(found, relation, marks)

    def _of_marks(self, found: Objects, relation: Relation, marks: Objects) -> Objects | None:
        kind, _, landmark = relation
        others = [self._marks(other) for other in landmark.others]
        if kind == "between":
            second = others[0] if others else marks
            return second and relations.between(found, marks, second)
        self.is_open |= kind in ("left", "right", "front", "behind", "across")
        if kind == "on" and (landmark.part or nouns.is_a(landmark.name, "wall", FLOOR, "carpet")):
            kind = "near"
        if kind == "near" and landmark.part == "foot":
            kind = "front"
        groups = [marks, *filter(None, others)]
        if kind != "not" and " or " in landmark.said:
            groups = [[obj for group in groups for obj in group]]
        for group in groups:
            found = relations.of_marks(self.scene, found, kind, group, self.view)
        return found

    def _seats_at(self, found: Objects) -> Objects:
        scene, name = self.scene, words(found[0].label)
        seats = [obj for obj in scene.objects if nouns.is_a(words(obj.label), *nouns.SEATS)]
        reach = _AT if nouns.is_a(name, *nouns.TABLES) else _AT_SCREEN
        beside = [
            seat
            for seat in seats
            for other in layout.nearest_few(seat, found, 1)
            if layout.gap(seat, other) < reach and not layout.is_parted(scene, seat, other)
        ]
        if nouns.is_a(name, "tv"):
            beside = relations.of_marks(scene, seats, "facing", found, self.view) or beside
        if not beside:
            raise UnknownObject(
                f"No seat stands at the {name} for '{self.clause}'; name a seat to sit on."
            )
        return beside

    def _some(self, fitting: Objects, among: Objects, wanted: str) -> Objects:
        if fitting:
            return fitting
        has = str(len(among))
        if wanted in qualities.COLOURS:
            called = (qualities.colour_names(obj.colour)[:1] for obj in among if obj.colour)
            has += f" ({', '.join(sorted({name for first in called for name in first}))})"
        raise UnknownObject(
            f"No {words(among[0].label)} is {wanted}, for '{self.clause}'; "
            f"there are {has} to choose from, so describe one otherwise."
        )
