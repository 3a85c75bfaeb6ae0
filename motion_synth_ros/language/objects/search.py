"""Finds the objects of a scene that a step's words may mean."""

import re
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
        objects = self.scene.objects
        if step.object_id is not None:
            if not 0 <= step.object_id < len(objects):
                raise UnknownObject(
                    f"No object has the id {step.object_id}; the scene has ids up to {len(objects) - 1}."
                )
            found = [objects[step.object_id]]
        elif step.target == FLOOR or not (step.target or same or step.action in ("sit", "lie")):
            return []
        elif not step.target and same:
            found = [same]
        elif plain(step.target) != step.target and step.target in self._labels:
            found = [obj for obj in objects if obj.label == step.target]  # "SofaC_01_001"
        else:
            phrase = read_phrase(plain(step.target) or names.ANY[step.action])
            # After "sit at the table" the earlier object is a chair, which "it" does not mean.
            is_same = same and same.label in names.match(phrase, self._labels).labels
            is_same = is_same or phrase.text in names.ANY.values()
            found = [same] if same and is_same else self.find(phrase)
        return self._seats_at(found) if step.relation == "at" else found

    def find(self, phrase: Phrase) -> Objects:
        """The objects that fit all that can be checked of a phrase; there is at least one."""
        match = names.match(phrase, self._labels)
        found = [obj for obj in self.scene.objects if obj.label in match.labels]
        if match.is_broader and found:
            found = selection.of_shape(self.scene, found, match.name)
            self.notes += [
                f"The labels have no '{match.name}', so a {words(obj.label)} of that shape is taken."
                for obj in found[:1]
            ]
        if not found:
            raise names.missing(phrase, self.clause, self._labels)
        if phrase.number is not None:
            found = self._some(
                selection.numbered(found, phrase.number), found, f"number {phrase.number}"
            )
        for word in match.adjectives:
            if (word in qualities.COLOURS or word in qualities.TONES) and found[
                0
            ].colour is not None:
                found = self._some(selection.coloured(found, word), found, word)
            elif word in qualities.UNSEEN or word in qualities.COLOURS or word in qualities.TONES:
                self.unheeded.append(word)
        if match.modifier:
            landmark = read_phrase(match.modifier)
            if self._marks(landmark) is None and not rooms.room(landmark.name):
                self.unheeded.append(match.modifier)
            else:
                phrase = replace(
                    phrase,
                    relations=(
                        Relation("near", f"by the {match.modifier}", landmark),
                        *phrase.relations,
                    ),
                )
        found, seen_from = self._related(found, phrase.relations)
        for word in reversed(match.adjectives):
            self.is_open |= word in qualities.CHOOSING
            if word in qualities.SIZES:
                found = selection.sized(found, word)
            elif word in qualities.CHOOSING and self.view is not None:
                found = self._some(
                    selection.chosen(self.scene, found, word, self.view, seen_from),
                    found,
                    f"the {word} one",
                )
        return found

    @property
    def _labels(self) -> names.Labels:
        return tuple(obj.label for obj in self.scene.objects)

    def _related(self, found: Objects, said: tuple[Relation, ...]) -> tuple[Objects, str]:
        """Apply each relation to the landmark before it if it fits there, or else to `found`.

        Also returns the side that ordinals count from: "second from the left".
        """
        sides = [r for r in said if r.words.startswith(("from the left", "from the right"))]
        said = tuple(r for r in said if r not in sides)
        marks = [self._marks(relation.landmark) for relation in said]
        is_taken = [False] * len(said)
        for k in reversed(range(1, len(said))):
            before = marks[k - 1]
            is_own = said[k].kind in ("with", "not") or said[k].landmark.name == YOU
            if (
                before
                and not is_own
                and said[k - 1].landmark.name != "wall"
                and (narrowed := self._fitting(before, said[k], marks[k]))
            ):
                marks[k - 1], is_taken[k] = narrowed, True
        for relation, own, is_loose in zip(said, marks, is_taken):
            fitting = self._fitting(found, relation, own)
            is_loose |= relation.words.startswith("towards") or (
                relation.landmark.name == YOU and len(found) == 1
            )
            if fitting is None:
                self.unheeded.append(relation.words)
            else:
                found = (
                    (fitting or found) if is_loose else self._some(fitting, found, relation.words)
                )
        return found, sides[0].landmark.name if sides else ""

    def _marks(self, landmark: Phrase) -> Objects | None:
        """The objects of a landmark by itself. None if it is no object that a scan would hold."""
        landmark = replace(landmark, relations=(), others=())
        if landmark.is_pronoun and landmark.name != YOU:
            self.is_open = True
            return list(self.view.used[-1:]) or None if self.view else None
        if not landmark.name or landmark.name == YOU or rooms.room(landmark.name):
            return None
        is_there = names.match(landmark, self._labels).labels
        if not is_there and (landmark.is_small or landmark.is_spot):
            return None
        return self.find(landmark)

    def _fitting(self, found: Objects, relation: Relation, marks: Objects | None) -> Objects | None:
        """Those that lie as a relation says. None if that cannot be told."""
        scene, kind, landmark = self.scene, relation.kind, relation.landmark
        if landmark.name == YOU or (landmark.is_pronoun and self.view is None):
            self.is_open = True
            if self.view is None:
                return found
            if kind in ("left", "right") and " the " in relation.words and len(found) > 1:
                return relations.of_person(scene, found, kind, self.view) or selection.chosen(
                    scene, found, kind, self.view
                )
            return relations.of_person(scene, found, kind, self.view)
        if room := rooms.room(landmark.name):
            inside = relations.in_room(scene, found, room)
            if inside is None and relation.words.startswith("in "):
                raise names.missing(landmark, self.clause, self._labels)
            found = found if inside is None else inside
        if room or landmark.name == "room" or landmark.is_spot:
            return selection.placed(scene, found, landmark.part or landmark.name * landmark.is_spot)
        if marks is None:
            return None
        if kind == "between":
            others = self._marks(landmark.others[0]) if landmark.others else marks
            return others and relations.between(found, marks, others)
        for other in landmark.others:
            if (also := self._marks(other)) is not None:
                if kind != "not" and " or " in landmark.said:
                    marks = marks + also
                else:
                    found = relations.of_marks(scene, found, kind, also, self.view)
        self.is_open |= kind in ("left", "right", "front", "behind", "across")
        if (
            kind == "near"
            and re.search(r"\b(?:foot|end)\b", landmark.part)
            and (ahead := relations.of_marks(scene, found, "front", marks, self.view))
        ):
            return ahead
        is_beside = kind == "on" and (
            landmark.part or nouns.is_a(landmark.name, "wall", FLOOR, "carpet")
        )
        return relations.of_marks(scene, found, "near" if is_beside else kind, marks, self.view)

    def _seats_at(self, found: Objects) -> Objects:
        seats = [o for o in self.scene.objects if nouns.is_a(words(o.label), *nouns.SEATS)]
        is_table = nouns.is_a(words(found[0].label), *nouns.TABLES)
        beside = [
            seat
            for seat in seats
            for other in layout.nearest_few(seat, found, 1)
            if layout.gap(seat, other) < (_AT if is_table else _AT_SCREEN)
            and not layout.is_parted(self.scene, seat, other)
        ]
        if nouns.is_a(words(found[0].label), "tv"):
            beside = relations.of_marks(self.scene, seats, "facing", found, self.view) or beside
        if not beside:
            raise UnknownObject(
                f"No seat stands at the {words(found[0].label)} for '{self.clause}'; name a seat to sit on."
            )
        return beside

    def _some(self, fitting: Objects, among: Objects, wanted: str) -> Objects:
        if fitting:
            return fitting
        name = words(among[0].label)
        colours = [
            qualities.colour_names(o.colour)[:1]
            for o in among
            if o.colour and wanted in qualities.COLOURS
        ]
        has = (
            f"{len(among)} to choose from"
            + f" ({', '.join(sorted({c for each in colours for c in each}))})" * bool(colours)
        )
        raise UnknownObject(
            f"No {name} is {wanted}, for '{self.clause}'; the scene has {has}, so describe one otherwise."
        )
