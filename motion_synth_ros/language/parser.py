"""Turns a text into steps. What is not done is refused, or skipped and reported."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, replace

from motion_synth_ros.errors import BadRequest, UnknownObject, UnknownVerb
from motion_synth_ros.language import nouns
from motion_synth_ros.language.deeds import asides, carrying, chores, going, resting, touching
from motion_synth_ros.language.deeds.story import Setting, Story
from motion_synth_ros.language.grammar import clauses, spelling
from motion_synth_ros.language.grammar.drafts import Draft, read_clause
from motion_synth_ros.language.grammar.order import Mood, Order, in_order
from motion_synth_ros.language.grammar.tokens import check_text, tokens
from motion_synth_ros.language.objects import names
from motion_synth_ros.language.steps import ACTIONS, Step

DEEDS: dict[str, Callable[[Story, Draft], None]] = {
    **dict.fromkeys(["wait", "wave", "point", "look", "stretch", "lean", "turn"], going.act),
    **dict.fromkeys(["sit", "lie"], resting.rest),
    **dict.fromkeys(["take", "grab"], carrying.take),
    **dict.fromkeys(["put", "return"], carrying.put),
    **dict.fromkeys(["carry", "move"], carrying.carry),
    **dict.fromkeys(["chore", "cut", "type"], chores.chore),
    **dict.fromkeys(["work", "meal"], chores.work),
    "go": going.go,
    "bear": going.bear,
    "enter": resting.enter,
    "find": going.find,
    "back": going.back,
    "via": going.via,
    "route": going.route,
    "away": going.away,
    "middle": going.middle,
    "stay": going.stay,
    "idle": going.idle,
    "stand": resting.stand,
    "watch": resting.watch,
    "touch": touching.touch,
    "open": touching.open_or_close,
    "use": touching.use,
    "read": chores.read,
    "examine": chores.examine,
    "channel": chores.channel,
    "tool": chores.tool,
}
# Verbs that may share their object with the next, and the deeds that they share it with.
_SHARING = nouns.listed(
    "turn on, switch on, plug in, open, read, pick up, grab, take, get, find, locate, look for, "
    "walk to, "
    "go to"
)
_OF_ONE_THING = ("watch", "read", "tool", "type", "open", "use", "touch", "examine", "grab")


@dataclass(frozen=True)
class Reading:
    """The steps that were understood, why each skipped clause was not, and what was assumed."""

    steps: Sequence[Step]
    skipped: Sequence[str] = ()
    notes: Sequence[str] = ()


def parse(text: str, holding: bool = False) -> list[Step]:
    """The steps that a text asks for, in a scene that has whatever it names."""
    return list(understand(text, Setting(holding=holding)).steps)


def understand(text: str, setting: Setting, skip_unknown: bool = False) -> Reading:
    """Read a text. With `skip_unknown` it is refused only if none of it can be done."""
    check_text(text)
    mended, notes = spelling.mend(tokens(text), names.words_of(setting.labels or ()))
    orders = in_order(clauses.split(mended), text)
    story = Story(setting, setting.posture, ("",) * setting.holding, notes=tuple(notes))
    story.shunned = asides.shunned(orders)
    refusals: list[UnknownVerb | UnknownObject] = []
    is_done = False
    for order, following in zip(orders, [*orders[1:], None]):
        if order.mood is Mood.OR and is_done:
            story.note(f"The alternative '{order.said}' is left out.")
            continue
        attempt, is_done = copy(story), False
        try:
            _follow(attempt, order, following)
            story, is_done = attempt, True
        except (UnknownVerb, UnknownObject) as refusal:
            if order.mood is Mood.AIM:
                story.note(f"'{order.said}' cannot be done, and is taken as a purpose.")
            elif following and following.mood is Mood.OR:
                story.note(f"The alternative '{order.said}' cannot be done.")
            elif skip_unknown:
                refusals.append(refusal)
            else:
                raise
    if not story.steps:
        nothing = BadRequest(
            'The text asks for nothing; say what to do, such as "sit on the sofa".'
        )
        raise refusals[0] if refusals else nothing
    return Reading(story.steps, tuple(map(str, refusals)), story.notes)


def _follow(story: Story, order: Order, following: Order | None) -> None:
    """Add the steps of one clause."""
    if order.mood is Mood.IF:
        raise UnknownVerb(f"Cannot tell whether to do '{order.said}'; leave the condition out.")
    if order.mood is Mood.NOT:
        return asides.refrain(story, order)
    drafts = [] if order.mood is Mood.REMARK else read_clause(_named(order, following), order.said)
    if not drafts or drafts[0].deed == "remark":
        return asides.remark(story, order)
    if drafts[0].deed == "lead":  # "turn and go to the desk", "bend down and pick it up"
        if following is None or following.words in ("stand up", "wait", "turn"):
            example = ACTIONS.get(drafts[0].verb, ACTIONS["go"]).example
            raise UnknownVerb(f"Cannot follow '{order.said}'; say it like '{example}'.")
        if order.words.endswith(" over") and story.whereabouts(story.it):
            return going.go(story, drafts[0].of("it"))  # "I see the cat, so I walk over"
        return story.note(f"'{order.said}' is left to the next step.")
    if is_again := drafts[0].deed == "again":
        if not story.drafts:
            raise UnknownVerb(f"Nothing comes before '{order.said}'; say what to do.")
        times = drafts[0].times * story.drafts[0].times
        drafts = [replace(draft, clause=order.said, times=times) for draft in story.drafts]
    first = len(story.steps)
    for count in range(drafts[0].times):
        for draft in drafts:
            if count or is_again:
                _undo(story, draft)
            DEEDS[draft.deed](story, draft)
    story.drafts = story.drafts if is_again else drafts
    return asides.tell_leftovers(story, order, first)


def _undo(story: Story, draft: Draft) -> None:
    """To sit twice one gets up between, and to go somewhere twice one goes back."""
    if draft.deed == story.posture != "stand" and draft.fields.get("relation") != "up":
        story.add(Step("stand", draft.clause))
    elif draft.deed == "go" and (draft.phrase.name or draft.phrase.point):
        going.back(story, draft.of(""))


def _named(order: Order, following: Order | None) -> str:
    """A clause's words, with the object that only a later clause names.

    As in "before you sit on the sofa, touch it", and in "turn on and watch the TV".
    """
    is_shared = order.words in _SHARING and following is not None
    later = following.words if following and is_shared else order.ahead_of
    if not later:
        return order.words
    with suppress(UnknownVerb):
        draft = read_clause(later, "")[-1]
        if draft.phrase.name and not draft.phrase.is_pronoun:
            name = f" the {draft.phrase.text}"
            is_sought = order.words in ("find", "locate", "look for", "walk to", "go to")
            if is_shared and (is_sought or draft.deed in _OF_ONE_THING):
                return order.words + name
            return re.sub(r" it\b", lambda _: name, order.words, count=1)
    return order.words
