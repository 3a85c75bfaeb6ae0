"""Deeds of the hands: taking, putting, touching, and the chores that are mimed at furniture."""

from collections.abc import Callable
from dataclasses import replace

from motion_synth_ros.errors import UnknownObject, UnknownVerb
from motion_synth_ros.language import nouns, rooms, things
from motion_synth_ros.language.drafts import Draft
from motion_synth_ros.language.moving import act, either, fitted, go, look, place_for
from motion_synth_ros.language.phrases import Phrase, read_phrase
from motion_synth_ros.language.steps import FLOOR
from motion_synth_ros.language.story import Place, Story
from motion_synth_ros.language.whereabouts import (
    any_surface,
    first_of,
    holds_things,
    is_small,
    locate,
    said_place,
)

_WASHERS, _HEATERS = ("dishwasher", "washing machine", "sink"), ("microwave", "oven", "stove")
_MACHINES = (*_WASHERS, *_HEATERS, "refrigerator")


def _meant(story: Story, phrase: Phrase, in_hand: bool = False) -> Phrase:
    """A phrase with the name of the small thing that its pronoun stands for, if it does."""
    if phrase.is_pronoun or phrase.name in ("one", "some"):
        name = story.held[-1] if in_hand and story.held and not story.holds(story.it) else story.it
        return replace(phrase, name=name) if name else phrase
    return phrase


def _reach(story: Story, draft: Draft, phrase: Phrase, place: Place, **fields: bool) -> None:
    """Reach to a place for a thing, which is the step's item unless it is the place itself."""
    is_itself = (
        not phrase.name
        or phrase.is_pronoun
        or read_phrase(place.get("target", "")).name == phrase.name
    )
    is_itself = is_itself and not fields.get("release")
    berth = story.here() if story.posture == "lie" else {}
    if is_in_bed := bool(berth) and nouns.alike(berth["target"], place.get("target", "")):
        story.add(draft.helper("sit", relation="up"))
    story.add(draft.step("reach", item="" if is_itself else phrase.said, **fields), place)
    if is_in_bed:
        story.add(draft.helper("lie"), berth)
    if phrase.name and not phrase.is_pronoun and (not is_itself or fields.get("carry")):
        for each in (phrase, *phrase.others):
            story.remember(each.name, story.place_of(len(story.steps) - 1))
        story.it = "" if fields.get("release") and _is_machine(place) else phrase.name


def _is_machine(place: Place) -> bool:
    return nouns.is_a(read_phrase(place.get("target", "")).name, *_MACHINES, *nouns.WITH_DOORS)


def _take(story: Story, draft: Draft) -> None:
    phrase = _meant(story, draft.phrase)
    source = said_place(story, phrase, draft.clause, kinds=("on", "from"))
    is_new = not phrase.is_plain or " other " in f" {phrase.said}"
    if not source and story.holds(phrase.name) and not is_new:
        story.it = phrase.name
        return story.note(f"'{phrase.said}' is in hand already.")
    is_unknown = not is_small(phrase) and not story.has(phrase) and not nouns.is_known(phrase.name)
    place = (
        source
        or (is_unknown and said_place(story, phrase, draft.clause))
        or locate(story, phrase, draft.clause)
    )
    thing = things.thing(phrase.name)
    is_loose = bool(source) or (thing is not None and not thing.is_fixed)
    is_carried = is_loose or (draft.deed == "take" and not is_small(phrase) and not phrase.part)
    is_carried = draft.fields.get("carry", is_carried) or bool(source)
    draft = replace(draft, fields={k: v for k, v in draft.fields.items() if k != "carry"})
    _reach(story, draft, phrase, place, carry=is_carried)
    if is_carried:
        story.held += tuple(each.name for each in (*phrase.others, phrase))
    return None


def _split(story: Story, draft: Draft, phrase: Phrase) -> Phrase:
    """Fetch the thing, if the words say from where. Return the phrase with only where it goes."""
    kinds = [relation.kind for relation in phrase.relations]
    goal = next(
        (
            k
            for k in range(1, len(kinds))
            if kinds[k] == "to" or (kinds[k] == "on" and "from" in kinds[:k])
        ),
        0,
    )
    is_from = goal and (
        kinds[0] == "from" or (draft.deed != "put" and bool({"from", "on"} & set(kinds[:goal])))
    )
    if kinds[:2] == ["on", "on"]:  # "put the dishes on the table in the dishwasher"
        first, second = (relation.landmark.name for relation in phrase.relations[:2])
        goal, is_from = (
            1,
            nouns.is_a(first, *nouns.TABLES) and nouns.is_a(second, *_MACHINES, "trash can"),
        )
    if not is_from:
        return phrase
    source = read_phrase(" ".join([phrase.name, *(r.words for r in phrase.relations[:goal])]))
    fields = {k: v for k, v in draft.fields.items() if k != "seconds"}
    _take(
        story, replace(draft, deed="take", phrase=replace(source, said=phrase.said), fields=fields)
    )
    return replace(phrase, relations=phrase.relations[goal:])


def _put(story: Story, draft: Draft) -> None:
    phrase = _split(story, draft, _meant(story, draft.phrase, in_hand=True))
    if phrase.is_pronoun and not story.held:
        raise UnknownVerb(f"Nothing is in hand for '{draft.clause}'; first take it from somewhere.")
    if things.is_one_of(phrase.name, things.BODY) or draft.phrase.said.startswith(("on ", "off ")):
        raise UnknownVerb(f"Cannot do '{draft.clause}'; say it like 'put the cup on the table'.")
    if (
        nouns.is_known(phrase.name)
        and not is_small(phrase)
        and not phrase.relations
        and not story.holds(phrase.name)
    ):
        return _touch(story, draft)  # "put the chair back"
    place = said_place(story, phrase, draft.clause)
    onto = next((r.landmark for r in phrase.relations if r.kind in ("on", "to")), Phrase(""))
    onto = _meant(story, onto)
    is_poured = draft.verb in ("pour", "apply", "squeeze", "squirt", "spread") and is_small(onto)
    if not place and (
        is_poured or story.holds(onto.name) or things.is_one_of(onto.name, things.BODY)
    ):
        return _use(story, replace(draft, phrase=phrase))  # toothpaste on the toothbrush
    if not place and is_small(onto):
        place = locate(story, onto, draft.clause)
    place = place or _somewhere(story, draft, phrase, onto)
    _reach(story, draft, phrase, place, release=True)
    gone = [story.holds(each.name) for each in (phrase, *phrase.others)]
    is_unnamed = phrase.is_pronoun or (story.held[-1:] == ("",) and not any(gone))
    story.held = (
        ()
        if draft.phrase.name == "them"
        else story.held[:-1]
        if is_unnamed
        else tuple(h for h in story.held if h not in gone)
    )
    return None


def _somewhere(story: Story, draft: Draft, phrase: Phrase, onto: Phrase) -> Place:
    """Where a thing goes when no furniture is named: back, or on whatever is at hand."""
    if draft.at:
        return place_for(story, replace(draft, phrase=Phrase("")))
    if room := rooms.room(onto.name):
        surface = first_of(story, room.surfaces).get("target", "surface")
        return {"target": f"{surface} in the {onto.name}"}
    if not is_small(phrase) and not phrase.is_pronoun and not story.holds(phrase.name):
        raise UnknownObject(f"No place is named in '{draft.clause}'; say what to put it on.")
    for relation in phrase.relations:
        story.note(f"Not heeded: '{relation.words}'.")
    here, thing = story.here(), things.thing(phrase.name)
    if draft.deed == "return" and (
        back := story.whereabouts(phrase.name) or first_of(story, thing.homes if thing else ())
    ):
        return back
    if draft.verb == "drop" and not holds_things(here):
        return {"target": FLOOR}
    is_told = draft.clause.lower().endswith(("there", " in", "inside")) and "target" in here
    return here if holds_things(here) or is_told else any_surface(story) or {"target": FLOOR}


def _carry(story: Story, draft: Draft) -> None:
    """Go somewhere with a thing, having fetched it if it is known where it is."""
    phrase = _split(story, draft, _meant(story, draft.phrase, in_hand=True))
    goal = next(
        (r for r in phrase.relations if r.kind == "to" or r.words.startswith(("into", "onto"))),
        None,
    )
    goal = goal or next(
        (r for r in phrase.relations if r.kind == "on" and draft.deed == "move"), None
    )
    if goal is None:
        raise UnknownVerb(f"Cannot follow '{draft.clause}'; say it like 'carry it to the desk'.")
    if phrase.is_pronoun and not story.held:
        raise UnknownVerb(f"Nothing is in hand for '{draft.clause}'; first take it from somewhere.")
    if not phrase.is_pronoun and story.holds(phrase.name) is None and story.held[-1:] != ("",):
        if story.whereabouts(phrase.name) or (story.setting.labels and story.has(phrase)):
            _take(story, replace(draft, deed="take", phrase=replace(phrase, relations=())))
        elif is_small(phrase):
            story.note(f"'{phrase.said}' is taken to be in hand.")
            story.held += (phrase.name,)
        else:
            raise UnknownObject(
                f"No '{phrase.name}' is in hand for '{draft.clause}'; say where to take it from."
            )
    if draft.deed == "move" and not rooms.room(goal.landmark.name):
        return _put(
            story,
            replace(
                draft,
                phrase=replace(phrase, relations=phrase.relations[phrase.relations.index(goal) :]),
            ),
        )
    go(story, replace(draft, phrase=goal.landmark, fields={"speed": draft.fields.get("speed")}))
    story.it = "" if phrase.is_pronoun else phrase.name
    return None


def _touch(story: Story, draft: Draft) -> None:
    """Open, press, switch on and the like: a hand on the thing, or on where it is."""
    is_seated = bool(story.steps) and story.steps[-1].action in ("sit", "lie")
    whole = _meant(
        story, draft.phrase if draft.phrase.said else read_phrase("it"), in_hand=is_seated
    )
    for phrase in (whole, *whole.others) if " or " not in whole.said else (either(story, whole),):
        tools = [
            r
            for r in phrase.relations
            if r.kind == "with" and is_small(r.landmark) and not story.has(r.landmark)
        ]
        phrase = replace(
            phrase, others=(), relations=tuple(r for r in phrase.relations if r not in tools)
        )
        on = next((r.landmark.name for r in phrase.relations if r.kind == "on"), "")
        is_part = things.is_one_of(phrase.name, things.PARTS) and not nouns.is_known(phrase.name)
        owner = on or (story.it or next((h for h in story.held if "remote" in h), "")) * is_part
        is_held = story.holds(phrase.name) is not None or (
            phrase.is_pronoun and story.held and story.last() is None
        )
        if phrase.name == "you" and story.posture == "lie":  # "cover myself up"
            _reach(story, draft, read_phrase("the covers"), story.here())
        elif is_held and (place := said_place(story, phrase, draft.clause, ("on", "to"))):
            story.add(draft.step("reach", item=phrase.said), place)
        elif is_held or story.holds(owner) or things.is_one_of(phrase.name, things.BODY):
            _use(story, replace(draft, phrase=phrase))
        elif (
            nouns.is_a(phrase.name, "tv")
            and draft.verb in ("turn", "switch", "power", "put")
            and (story.holds("remote") or any("remote" in r.words for r in tools))
        ):
            story.add(draft.step("point"), fitted(story.named(phrase, draft.clause), "point"))
        else:
            if (
                phrase.name in ("light", "lights")
                and story.setting.labels
                and story.has("light switch")
            ):
                phrase = replace(phrase, name="light switch")
            _reach(story, draft, phrase, locate(story, phrase, draft.clause))


def _open(story: Story, draft: Draft) -> None:
    """ "Close it" and "close the door" mean the fridge that one has just taken something from."""
    here, phrase = story.here(), draft.phrase
    at = read_phrase(here.get("target", "")).name
    opened = [
        k
        for k, step in enumerate(story.steps)
        if "open" in step.clause.lower() and step.action == "reach"
    ]
    if phrase.name == "door" and phrase.is_plain and opened and draft.verb != "open":
        return story.add(draft.step("reach"), story.place_of(opened[-1]))
    phrase = phrase if phrase.said else read_phrase("it")
    is_its_door = (
        phrase.name in ("door", "doors") and phrase.is_plain and nouns.is_a(at, *nouns.WITH_DOORS)
    )
    is_shut = (
        draft.verb != "open"
        and phrase.is_pronoun
        and story.steps
        and story.steps[-1].action == "reach"
    )
    if is_its_door or (
        is_shut and (story.steps[-1].release or nouns.is_a(at, *nouns.WITH_DOORS, "dresser"))
    ):
        return story.add(draft.step("reach"), here)
    return _touch(story, draft)


def _use(story: Story, draft: Draft) -> None:
    """Bring a thing before the chest, or to the mouth or the ear."""
    phrase, at = _meant(story, draft.phrase, in_hand=True), first_of(story, draft.at)
    if at and at["target"] != story.here().get("target"):
        story.add(draft.helper("go"), at)
    if story.posture == "lie":
        story.add(draft.helper("sit", relation="up"))
    fields = {k: v for k, v in draft.fields.items() if k != "speed" or not at}
    for relation in phrase.relations:
        story.note(f"Not heeded: '{relation.words}'.")
    it = story.it
    story.add(replace(draft, fields=fields).step("use", item=phrase.said))
    story.it = (
        phrase.name if is_small(phrase) and not things.is_one_of(phrase.name, things.PARTS) else it
    )


def _read(story: Story, draft: Draft) -> None:
    """Read, on the seat that is named if one is."""
    phrase = _meant(story, draft.phrase)
    thing = things.thing(phrase.name)
    if thing and thing.is_fixed and phrase.name not in ("page", "pages", "news", "text"):
        return look(story, draft, locate(story, phrase, draft.clause))
    phrase = (
        read_phrase(f"something {phrase.said}")
        if phrase.said.startswith(("on ", "in "))
        else phrase
    )
    seat = next(
        (r for r in phrase.relations if r.kind == "on" and nouns.restful(r.landmark.name)), None
    )
    if seat:
        story.add(draft.helper("sit"), fitted(story.named(seat.landmark, draft.clause), "sit"))
    elif any(nouns.is_a(r.landmark.name, "lamp") for r in phrase.relations):
        return _examine(story, draft)
    return _use(story, replace(draft, phrase=replace(phrase, relations=()) if seat else phrase))


def _examine(story: Story, draft: Draft) -> None:
    """Look at furniture; or at a small thing in the hand, by the light of a lamp if one is named."""
    phrase = _meant(story, draft.phrase)
    lamp = next((r.landmark for r in phrase.relations if nouns.is_a(r.landmark.name, "lamp")), None)
    if lamp and is_small(phrase):
        story.add(draft.helper("go"), fitted(story.named(lamp, draft.clause), "go"))
        return _use(story, replace(draft, phrase=replace(phrase, relations=())))
    if story.holds(phrase.name):
        return _use(story, draft)
    if story.posture == "lie":
        story.add(draft.helper("sit", relation="up"))
    return act(story, draft, "look")


def _chore(story: Story, draft: Draft) -> None:
    """Work at the furniture that is named, at the machine that the thing is in, or where usual."""
    phrase = _meant(story, draft.phrase, in_hand=True)
    if phrase.said.startswith(("in ", "at ", "on ", "with ", "for ")):
        phrase = read_phrase(f"something {phrase.said}")
    is_screen = draft.deed == "computer"
    if (
        phrase.name
        and not is_small(phrase)
        and not phrase.is_pronoun
        and story.has(phrase)
        and (story.setting.labels or nouns.is_known(phrase.name))
    ):
        return _touch(story, draft)  # "clean the table"
    if nouns.is_known(phrase.name) and not is_small(phrase) and not is_screen:
        return _touch(story, draft)
    with_what = [
        r.landmark
        for r in phrase.relations
        if r.kind == "with" and _is_machine({"target": r.landmark.name})
    ]
    kept = story.whereabouts(phrase.name) if story.holds(phrase.name) is None else {}
    here = story.here()
    if phrase.is_pronoun or phrase.name in ("", "something"):
        kept = here if story.steps and story.steps[-1].action == "reach" and not story.held else {}
    is_kept = (draft.deed == "cut" and kept) or (
        _is_machine(kept)
        and story.steps[-1].action == "reach"
        and story.steps[-1].target == kept["target"]
        and nouns.is_a(
            kept["target"],
            *draft.at,
            *_WASHERS * ("sink" in draft.at),
            *_HEATERS * ("stove" in draft.at),
        )
    )
    is_here = draft.deed == "cut" and nouns.is_a(here.get("target", ""), *nouns.TABLES)
    is_here = is_here or (
        draft.at[:1] == ("sink",) and nouns.is_a(here.get("target", ""), "shower", "bathtub")
    )
    place = {} if is_screen else said_place(story, phrase, draft.clause)
    if "target" in place:  # "in the sink with the knife" names a tool, not a sink
        place["target"] = place["target"].partition(" with ")[0]
    place = place or (
        story.named(with_what[0], draft.clause)
        if with_what
        else kept
        if is_kept
        else here
        if is_here
        else {}
    )
    place = place or place_for(story, replace(draft, phrase=Phrase("")))
    if not place:
        return _touch(story, draft)
    it = story.it
    story.add(draft.step("reach", item=draft.phrase.said), place)
    story.it = phrase.name if is_small(phrase) else it
    if is_small(phrase) and not story.holds(phrase.name):
        story.remember(phrase.name, story.place_of(len(story.steps) - 1))
    return None


def _work(story: Story, draft: Draft) -> None:
    """Sit at a table, and put the hands on it or eat."""
    is_named = draft.phrase.name and (is_small(draft.phrase) or story.has(draft.phrase))
    place = place_for(story, draft if is_named else replace(draft, phrase=Phrase("")))
    sit = draft.helper("sit", relation="at", **fitted(place, "sit"))
    is_seated = (
        story.posture != "stand" or story.last("sit") is not None or ("sit", "") in story.shunned
    )
    if (
        not is_seated
        and not is_small(draft.phrase)
        and story.has("seat")
        and story.setting.finds(sit)
    ):
        story.add(sit)
    if draft.deed == "meal":
        return _use(story, replace(draft, at=()))
    return story.add(draft.step("reach"), place)


def _channel(story: Story, draft: Draft) -> None:
    if story.holds("remote") or "remote" in draft.clause.lower():
        return story.add(draft.step("use", item="the remote"))
    radio = story.whereabouts("radio") or story.whereabouts("stereo")
    return story.add(draft.step("reach"), radio or place_for(story, draft))


def _tool(story: Story, draft: Draft) -> None:
    """ "Use the knife" takes it first; "use the computer" touches it."""
    phrase = _meant(story, draft.phrase)
    thing = things.thing(phrase.name)
    if (
        thing
        and not thing.is_fixed
        and story.holds(phrase.name) is None
        and "laptop" not in phrase.name
    ):
        return _take(story, replace(draft, deed="take"))
    return _touch(story, draft)


HANDLING: dict[str, Callable[[Story, Draft], None]] = {
    **dict.fromkeys(["take", "grab"], _take),
    **dict.fromkeys(["put", "return"], _put),
    **dict.fromkeys(["carry", "move"], _carry),
    **dict.fromkeys(["reach", "handle"], _touch),
    **dict.fromkeys(["chore", "cut", "computer"], _chore),
    **dict.fromkeys(["work", "meal"], _work),
    "open": _open,
    "use": _use,
    "read": _read,
    "examine": _examine,
    "channel": _channel,
    "tool": _tool,
}
