"""Chores and pastimes, which are mimed at their furniture or with a thing in the hands."""

from dataclasses import replace

from motion_synth_ros.language import nouns, things
from motion_synth_ros.language.deeds.carrying import take
from motion_synth_ros.language.deeds.going import act
from motion_synth_ros.language.deeds.resting import settle, sit_up
from motion_synth_ros.language.deeds.story import Place, Story, name_at
from motion_synth_ros.language.deeds.touching import touch, use
from motion_synth_ros.language.deeds.whereabouts import any_surface, place_for, said_place
from motion_synth_ros.language.grammar.drafts import Draft
from motion_synth_ros.language.grammar.phrases import Phrase

# Where else a chore may be done, once the thing or the person is there.
_AS_WELL = {
    "sink": ("dishwasher", "washing machine", "shower", "bathtub"),
    "stove": ("microwave", "oven"),
}
_NOT_FOR_THE_SINK = nouns.listed("maker, machine, reservoir, tank, cat, dog, screen, keyboard")


def chore(story: Story, draft: Draft) -> None:
    """Work at the furniture that is named, at the machine that the thing is in, or where usual."""
    phrase, it = story.meant(draft.phrase, in_hand=True), story.it
    is_scanned = story.setting.labels is not None and story.has(phrase)
    if not phrase.is_small and (is_scanned or (phrase.is_furniture and draft.deed != "type")):
        return touch(story, draft)  # "clean the table"
    if draft.deed == "chore" and _is_done_in_place(story, draft, phrase):
        return touch(story, draft.of(replace(phrase, relations=())))
    is_on_phone = "phone" in draft.phrase.text or (
        story.holds("phone")
        and story.last("reach") == len(story.steps) - 1
        and story.steps[-1].carry
    )
    if draft.deed == "type" and (is_on_phone or story.holds(draft.phrase.text)):
        return use(story, replace(draft, at=()))
    if draft.verb == "wipe" and not phrase.name and name_at(story.here()) == "toilet":
        return use(story, replace(draft, at=()))
    is_at_device = story.steps and not nouns.is_a(name_at(story.here()), *draft.at, "chair")
    if draft.verb == "click" and is_at_device and things.is_one_of(phrase.name, things.PARTS):
        return touch(story, draft)  # "go to the radio and click play"
    if draft.deed == "chore" and _is_fetched(draft, phrase):
        take(story, draft.of(phrase).less("seconds"))
        phrase = replace(phrase, relations=())
    if draft.deed == "type":
        settle(story, draft, phrase)
    place = {} if draft.deed == "type" else _said_or_kept(story, draft, phrase)
    story.add(draft.step("reach", item=draft.phrase.said), place or place_for(story, draft.of("")))
    story.it = phrase.name if phrase.is_small else it
    if things.thing(phrase.name) and not story.holds(phrase.name):
        story.remember(phrase.name)
    return None


def work(story: Story, draft: Draft) -> None:
    """Sit at a table if it has a seat, and put the hands on it or eat."""
    is_named = draft.phrase.is_small or draft.phrase.is_pronoun or story.has(draft.phrase)
    place = place_for(story, draft if is_named else draft.of(""))
    sit = draft.helper("sit", relation="at", target=place.get("target", ""))
    is_seated = story.posture != "stand" or story.last("sit") is not None
    if story.may_sit and not is_seated and story.setting.finds(sit):
        story.add(sit, place)
    if draft.deed == "meal":
        return use(story, replace(draft, at=()))
    return story.add(draft.step("reach"), place)


def read(story: Story, draft: Draft) -> None:
    """Read what is on a screen, or what is in the hands, on the seat that is named if one is."""
    phrase = draft.phrase
    if phrase.said.startswith(("on ", "in ", "by ", "under ")):
        phrase = draft.of(f"something {phrase.text}").phrase
    phrase = story.meant(phrase)
    thing = things.thing(phrase.name)
    is_on_screen = thing and thing.is_fixed and phrase.name not in ("page", "pages", "news", "text")
    if is_on_screen or _lamp(phrase):
        return examine(story, draft.of(phrase))
    return use(story, draft.of(phrase))


def examine(story: Story, draft: Draft) -> None:
    """Look at furniture; or at a small thing in the hands, by a lamp if one is named."""
    phrase = story.meant(draft.phrase)
    if (lamp := _lamp(phrase)) and phrase.is_small:
        story.add(draft.helper("go"), story.named(lamp, draft.clause))
        use(story, draft.of(replace(phrase, relations=())))
    elif story.holds(phrase.name):
        use(story, draft)
    else:
        sit_up(story, draft)
        act(story, draft, "look")


def channel(story: Story, draft: Draft) -> None:
    """Change the channel with the remote, or else at the radio or the TV."""
    if story.holds("remote") or "remote" in draft.clause.lower():
        return use(story, replace(draft.of("the remote"), at=()))
    radio = story.whereabouts("radio") or story.whereabouts("stereo")
    return story.add(draft.step("reach"), radio or place_for(story, draft))


def tool(story: Story, draft: Draft) -> None:
    """ "Use the knife" takes it first; "use the computer" touches it."""
    name = story.meant(draft.phrase).name
    thing = things.thing(name)
    is_taken = thing and not thing.is_fixed and story.holds(name) is None and "laptop" not in name
    (take if is_taken else touch)(story, draft)


def _is_done_in_place(story: Story, draft: Draft, phrase: Phrase) -> bool:
    """Whether what is filled or cleaned stays where it is, as a coffee maker or a table does."""
    if draft.at[:1] != ("sink",) or any(r.kind != "with" for r in phrase.relations):
        return False
    if phrase.is_pronoun:
        is_wiped = draft.verb in ("clean", "wipe", "scrub") and not story.held
        return is_wiped and nouns.is_a(name_at(story.here()), *nouns.TABLES)
    return things.is_one_of(phrase.name, _NOT_FOR_THE_SINK)


def _is_fetched(draft: Draft, phrase: Phrase) -> bool:
    """Whether a thing's origin is the only furniture named: "heat the egg from the bin"."""
    kinds = [r.kind for r in phrase.relations if r.landmark.is_furniture]
    kinds *= bool(phrase.relations) and phrase.relations[0].kind == "from"
    is_loose = (thing := things.thing(phrase.name)) is not None and not thing.is_fixed
    return (
        is_loose and kinds == ["from"] and not nouns.is_a(phrase.landmark("from").name, *draft.at)
    )


def _lamp(phrase: Phrase) -> Phrase | None:
    return next((r.landmark for r in phrase.relations if nouns.is_a(r.landmark.name, "lamp")), None)


def _said_or_kept(story: Story, draft: Draft, phrase: Phrase) -> Place:
    """The place that a chore's words name, or where the thing or the person is if it will do."""
    is_filled = draft.verb.endswith("fill") and phrase.landmark("on").is_small  # "water in the cup"
    if not is_filled and (place := said_place(story, phrase, draft.clause)):
        return place | {"target": place.get("target", "").partition(" with ")[0]}  # that is a tool
    if nouns.is_a(phrase.landmark("with").name, *nouns.APPLIANCES, "shower"):
        return story.named(phrase.landmark("with"), draft.clause)
    here, kept = story.here(), {} if story.holds(phrase.name) else story.whereabouts(phrase.name)
    at_table = here if nouns.is_a(name_at(here), *nouns.TABLES) else {}
    if draft.verb == "stir" and nouns.is_a(name_at(here), "stove", "oven"):
        return kept or here
    if draft.deed == "cut" or (draft.verb in ("clean", "wipe") and not phrase.name):
        return kept or (any_surface(story) if story.room and not phrase.name else at_table)
    fitting = [kind for usual in draft.at for kind in (usual, *_AS_WELL.get(usual, ()))]
    is_inside = name_at(kept) == name_at(here) or not (story.held or things.thing(phrase.name))
    is_inside |= phrase.name.endswith("water")
    is_inside |= draft.verb in ("wash", "clean") and nouns.is_a(name_at(here), *_AS_WELL["sink"])
    is_inside &= not things.is_one_of(phrase.name, things.BODY)
    is_bathing = nouns.is_a(name_at(here), "shower", "bathtub")
    return here if nouns.is_a(name_at(here), *fitting) and (is_inside or is_bathing) else {}
