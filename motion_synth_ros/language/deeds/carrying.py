"""Taking things, carrying them and putting them down."""

from dataclasses import replace

from motion_synth_ros.errors import UnknownObject, UnknownVerb
from motion_synth_ros.language import nouns, rooms, things
from motion_synth_ros.language.deeds.going import bear, go
from motion_synth_ros.language.deeds.story import Place, Story, name_at
from motion_synth_ros.language.deeds.touching import reach, touch, use
from motion_synth_ros.language.deeds.whereabouts import (
    any_surface,
    first_of,
    holds_things,
    locate,
    place_for,
    said_place,
)
from motion_synth_ros.language.grammar.drafts import Draft
from motion_synth_ros.language.grammar.phrases import YOU, Phrase, read_phrase
from motion_synth_ros.language.steps import FLOOR

_ON_TABLES = ("tablecloth", "placemat")  # when something is put on them
_POURING = ("pour", "apply", "squeeze", "squirt", "spread")


def take(story: Story, draft: Draft) -> None:
    """Pick a thing up. To "grab" furniture, or to take what is fixed, is only to touch it."""
    phrase, clause = story.meant(draft.phrase), draft.clause
    source = said_place(story, phrase, clause, ("on", "from"))
    if not source and story.holds(phrase.name) and phrase.is_plain:
        story.it = phrase.name
        story.note(f"'{phrase.said}' is in hand already.")
        return
    is_unknown = not (phrase.is_small or phrase.is_furniture or story.has(phrase))
    place = source or (said_place(story, phrase, clause) if is_unknown else {})
    thing = things.thing(phrase.name)
    is_whole = (
        draft.deed != "grab"
        and draft.verb != "pull out"
        and not phrase.is_small
        and not phrase.part
    )
    is_loose = thing is not None or is_whole or is_unknown
    is_fixed = (
        (thing.is_fixed and (not source or phrase.name == "water")) if thing else phrase.is_small
    )
    is_carried = draft.fields.get("carry", is_loose or bool(source)) and not is_fixed
    place = place or locate(story, phrase, clause)
    reach(story, draft.less("carry"), phrase, place, carry=is_carried)
    story.held += tuple(each.name for each in (*phrase.others, phrase) if is_carried)


def put(story: Story, draft: Draft) -> None:
    """Put a thing down. It need not have been picked up."""
    phrase = _fetched(story, draft)
    if phrase.name in ("feet", "legs") and nouns.restful(name_at(story.here()), lying=True):
        return story.add(draft.step("lie"), story.here())  # "put your feet up"
    if things.is_one_of(phrase.name, things.BODY):
        raise UnknownVerb(f"Cannot do '{draft.clause}'; say it like 'put the cup on the table'.")
    is_put = phrase.is_small or phrase.relations or story.holds(phrase.name)
    if phrase.is_furniture and not is_put:
        return touch(story, draft)  # "put the chair back"
    onto = story.meant(phrase.landmark("on", "to"))
    if phrase.landmark("on").is_pronoun and onto.name == phrase.name:  # nothing goes into itself
        phrase, onto = replace(phrase, relations=()), Phrase("")
    is_tapped = phrase.name == "water" and nouns.is_a(name_at(story.here()), "sink")
    if is_tapped and (vessel := things.thing(onto.name)) and not vessel.is_fixed:
        return story.add(draft.step("reach", item=onto.said), story.here())  # it is filled
    is_laid = nouns.spelling(onto.name) in _ON_TABLES and story.has("table")
    if is_laid and not nouns.is_a(name_at(story.whereabouts(onto.name)), "table"):
        story.remember(onto.name, story.named(read_phrase("the table"), draft.clause))
    place = said_place(story, phrase, draft.clause)
    is_in_hand = story.holds(onto.name) or things.is_one_of(onto.name, things.BODY)
    is_poured = draft.verb in _POURING and (
        onto.is_small or not (onto.name or holds_things(story.here()))
    )
    if not place and (is_in_hand or is_poured):
        return use(story, draft.of(phrase))  # toothpaste on the toothbrush
    if not place:
        place = (
            locate(story, onto, draft.clause) if onto.is_small else _somewhere(story, draft, phrase)
        )
    reach(story, draft, phrase, place, release=True)
    gone = {story.holds(each.name) for each in (phrase, *phrase.others)} - {None}
    if draft.phrase.name == "them":
        story.held = ()
    elif phrase.is_pronoun or (not gone and story.held[-1:] == ("",)):
        story.held = story.held[:-1]
    story.held = tuple(name for name in story.held if name not in gone)
    return None


def carry(story: Story, draft: Draft) -> None:
    """Go somewhere with a thing, or move it there, having fetched it if its place is known."""
    kinds = ("to", "on") if draft.deed == "move" else ("to",)

    def goal_of(phrase: Phrase) -> int | None:
        goals = (r.kind in kinds or r.words.startswith("into") for r in phrase.relations)
        is_to_you = (r.landmark.name == YOU for r in phrase.relations)
        return next((k for k, (a, b) in enumerate(zip(goals, is_to_you)) if a and not b), None)

    if goal_of(draft.phrase) is None:
        return take(story, draft)  # "take the pen to the left of the cup"
    phrase = _fetched(story, draft)
    goal, bare = goal_of(phrase) or 0, replace(phrase, relations=())
    if not phrase.is_pronoun and story.holds(phrase.name) is None and story.held[-1:] != ("",):
        if story.whereabouts(phrase.name) or (story.setting.labels and story.has(phrase)):
            take(story, draft.of(bare))
        elif phrase.is_small:
            bear(story, draft.of(phrase))
        else:
            raise UnknownObject(
                f"No '{phrase.name}' is in hand for '{draft.clause}'; say where to take it from."
            )
    story.pass_over(phrase.relations[:goal])
    landmark = phrase.relations[goal].landmark
    if draft.deed == "move" and not rooms.room(landmark.name):
        return put(story, draft.of(replace(phrase, relations=phrase.relations[goal:])))
    go(story, draft.of(landmark).less("hand"))
    story.it = "" if phrase.is_pronoun else phrase.name
    return None


def _fetched(story: Story, draft: Draft) -> Phrase:
    """Take the thing, if the words say from where. Return its phrase with only where it goes."""
    phrase = story.meant(draft.phrase, in_hand=True)
    inner = phrase.landmark("on")
    is_free = not story.held or story.holds(inner.name) == phrase.name
    is_bare = draft.phrase.is_pronoun and inner.is_small and is_free
    is_bare &= not {"it", "them"} & set(draft.clause.lower().split())
    if is_bare and phrase.relations[0].words.startswith("in ") and draft.verb in ("pour", "put"):
        return inner  # "pour in the milk"
    if goal := _goal_after_source(phrase, is_moved=draft.deed in ("move", "carry")):
        source = read_phrase(" ".join([phrase.name, *(r.words for r in phrase.relations[:goal])]))
        take(story, draft.of(replace(source, said=phrase.said)).less("seconds"))
    elif phrase.is_pronoun and not story.held and (draft.deed == "carry" or not phrase.relations):
        raise UnknownVerb(f"Nothing is in hand for '{draft.clause}'; first take it from somewhere.")
    return replace(phrase, relations=phrase.relations[goal:])


def _goal_after_source(phrase: Phrase, is_moved: bool) -> int:
    """Which relation says where a thing goes, if those before it say where it is; or else 0."""
    kinds = [relation.kind for relation in phrase.relations]
    if kinds[:2] == ["on", "on"]:  # "put the dishes on the table in the dishwasher"
        first, second = (relation.landmark.name for relation in phrase.relations[:2])
        is_inside = nouns.is_a(second, *nouns.APPLIANCES, "bin") and nouns.is_a(
            first, *nouns.TABLES
        )
        return is_inside or phrase.relations[1].words.startswith(("onto", "on to ", "into"))
    for index, kind in enumerate(kinds):
        before = set(kinds[:index])
        if kind == "to" or (kind == "on" and "from" in before):
            return index * (kinds[0] == "from" or (is_moved and bool(before & {"from", "on"})))
    return 0


def _somewhere(story: Story, draft: Draft, phrase: Phrase) -> Place:
    """Where a thing goes when no furniture is named: back, or on whatever is at hand."""
    if draft.at:
        return place_for(story, draft.of(""))
    if room := rooms.room(name := phrase.landmark("on", "to").name):
        return {"target": f"{name_at(first_of(story, room.surfaces)) or 'surface'} in the {name}"}
    if not (phrase.is_small or phrase.is_pronoun or story.holds(phrase.name)):
        raise UnknownObject(f"No place is named in '{draft.clause}'; say what to put it on.")
    story.pass_over(phrase.relations)
    here, thing = story.here(), things.thing(phrase.name)
    home = story.whereabouts(phrase.name) or first_of(story, thing.homes if thing else ())
    if draft.deed == "return" and home:
        return home
    is_told = draft.clause.lower().endswith(("there", " in", "inside")) and "target" in here
    is_beside = story.posture != "stand" and nouns.restful(name_at(here), lying=True)
    if is_told or is_beside or holds_things(here):
        return here
    return (any_surface(story) if draft.verb != "drop" else {}) or {"target": FLOOR}
