"""A hand on something, or on what the other hand holds."""

from dataclasses import replace

from motion_synth_ros.language import nouns, things
from motion_synth_ros.language.deeds.resting import settle, sit_up
from motion_synth_ros.language.deeds.story import Place, Story, name_at
from motion_synth_ros.language.deeds.whereabouts import first_of, locate, said_place
from motion_synth_ros.language.grammar.drafts import Draft
from motion_synth_ros.language.grammar.phrases import IT, Phrase, read_phrase

_SWITCHING = ("turn", "switch", "power", "put", "put on")


def reach(story: Story, draft: Draft, phrase: Phrase, place: Place, **fields: bool) -> None:
    """Reach to a place for a thing, which is the step's item unless it is the place itself."""
    is_named = bool(phrase.name) and not phrase.is_pronoun
    is_item = fields.get("release") or (is_named and name_at(place) != phrase.name)
    berth = story.here() if story.posture == "lie" else {}
    if is_in_bed := bool(berth) and nouns.alike(name_at(berth), name_at(place)):
        sit_up(story, draft)
    story.add(draft.step("reach", item=phrase.said if is_item else "", **fields), place)
    if is_in_bed:
        story.add(draft.helper("lie"), berth)
    if is_named and (is_item or fields.get("carry")):
        for each in (phrase, *phrase.others):
            story.remember(each.name)
        # After "put it in the microwave", "turn it on" means the microwave.
        is_inside = fields.get("release") and nouns.is_a(name_at(place), *nouns.MACHINES)
        story.it = "" if is_inside else phrase.name


def touch(story: Story, draft: Draft) -> None:
    """Open, press, switch on and the like: a hand on the thing, or on where it is."""
    is_just_seated = bool(story.steps) and story.steps[-1].action in ("sit", "lie")
    whole = story.meant(draft.phrase if draft.phrase.said else IT, is_just_seated)
    for phrase in story.each_of(whole):
        phrase, tool = _without_tool(story, phrase)
        is_part = things.is_one_of(phrase.name, things.PARTS) and not phrase.is_furniture
        is_body = things.is_one_of(phrase.name, things.BODY)
        is_held = story.holds(phrase.name) is not None
        is_held |= phrase.is_pronoun and bool(story.held) and story.last() is None
        owner = (
            story.meant(phrase.landmark("on")).name or (_named_whole(story) or "remote") * is_part
        )
        is_remote = "remote" in tool.name or story.holds("remote")
        if phrase.name == "you" and story.posture == "lie":  # "cover myself up"
            reach(story, draft, read_phrase("the covers"), story.here())
        elif is_body and draft.verb in ("pet", "stroke", "scratch", "pat"):  # "pet its head"
            reach(story, draft, phrase, locate(story, IT, draft.clause))
        elif is_held and (place := said_place(story, phrase, draft.clause, ("on", "to"))):
            story.add(draft.step("reach", item=phrase.said), place)
        elif is_held or is_body or story.holds(owner):
            use(story, draft.of(phrase))
        elif is_remote and nouns.is_a(phrase.name, "tv") and draft.verb in _SWITCHING:
            story.add(draft.step("point"), story.named(phrase, draft.clause))
        elif phrase.name in ("light", "lights") and story.setting.labels and story.has("switch"):
            story.add(draft.step("reach"), story.named(replace(phrase, name="switch"), ""))
        else:
            reach(story, draft, phrase, locate(story, phrase, draft.clause))


def open_or_close(story: Story, draft: Draft) -> None:
    """ "Close it" and "close the door" mean the fridge that one has just taken something from."""
    phrase, here = draft.phrase, story.here()
    is_door = phrase.name in ("door", "doors") and phrase.is_plain
    has_door = nouns.is_a(name_at(here), *nouns.WITH_DOORS)
    reaches = [k for k, step in enumerate(story.steps) if step.action == "reach"]
    opened = [k for k in reaches if "open" in story.steps[k].clause.lower()]
    is_closing = draft.verb != "open" and bool(reaches)
    is_used = is_closing and phrase.is_pronoun and reaches[-1] == len(story.steps) - 1
    if is_closing and is_door and opened:
        story.add(draft.step("reach"), story.place_of(opened[-1]))
    elif (is_door and has_door) or (is_used and (has_door or story.steps[-1].release)):
        story.add(draft.step("reach"), here)
    else:
        touch(story, draft)


def use(story: Story, draft: Draft) -> None:
    """Bring a thing before the chest, or to the mouth or the ear."""
    phrase, it = story.meant(draft.phrase, in_hand=True), story.it
    if (place := first_of(story, draft.at)) and name_at(place) != name_at(story.here()):
        story.add(draft.helper("go"), place)
    settle(story, draft, phrase)
    sit_up(story, draft)
    story.add((draft.less("speed") if place else draft).step("use", item=phrase.said))
    story.it = phrase.name if things.thing(phrase.name) else it


def _named_whole(story: Story) -> str:
    """The small thing that was named last, unless it is itself only a button or the like."""
    return "" if story.it in things.PARTS else story.it


def _without_tool(story: Story, phrase: Phrase) -> tuple[Phrase, Phrase]:
    """ "With the remote" says how, and not which TV. Returns the tool too."""
    for index, (kind, _, tool) in enumerate(phrase.relations):
        if kind == "with" and tool.is_small and not story.has(tool):
            story.pass_over(phrase.relations[index + ("remote" in tool.name) :])
            return replace(phrase, relations=phrase.relations[:index]), tool
    return phrase, Phrase("")
