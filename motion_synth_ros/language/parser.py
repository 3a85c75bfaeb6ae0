"""Turns a text into steps. What is not done is refused, or skipped and reported."""

import re
from collections.abc import Sequence
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, replace

from motion_synth_ros.errors import BadRequest, UnknownObject, UnknownVerb
from motion_synth_ros.language import clauses, names
from motion_synth_ros.language.drafts import Draft, read_clause
from motion_synth_ros.language.handling import HANDLING
from motion_synth_ros.language.moving import MOVING
from motion_synth_ros.language.order import Mood, Order, in_order
from motion_synth_ros.language.phrases import read_phrase
from motion_synth_ros.language.spelling import mend
from motion_synth_ros.language.steps import MOST_STEPS, Step
from motion_synth_ros.language.story import Setting, Story
from motion_synth_ros.language.tokens import check_text, tokens
from motion_synth_ros.language.whereabouts import is_small, said_place

DEEDS = MOVING | HANDLING
Refusal = (UnknownVerb, UnknownObject)
_ROUTES = re.compile(
    r"(?:walk|go|step|run|pass|get|come|bump)\w* (?:on|over|through|near|across|past|by|between|close)\b|the |your "
)
_TOLD = re.compile(
    r"^(?:(?:see|notice|there (?:is|are)) )?(.+?)(?: (?:is|are))?(?: \w+ing)?(?= (?:on|in) )"
)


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
    own = {
        word
        for label in set(setting.labels or ())
        for name in names.aliases(label)
        for word in name.split()
    }
    mended, notes = mend(tokens(text), own)
    orders = in_order(clauses.split(mended), text)
    if len(orders) > 2 * MOST_STEPS:
        raise BadRequest(f"The request has over {MOST_STEPS} steps; send it in parts.")
    story = Story(setting, setting.posture, ("",) * setting.holding, notes=tuple(notes))
    for order in orders:
        if order.mood is Mood.NOT:
            _shun(story, order)
    refusals: list[UnknownVerb | UnknownObject] = []
    last: list[Draft] = []
    is_done = False
    for order, following in zip(orders, [*orders[1:], None]):
        if order.mood is Mood.OR and is_done:
            story.note(f"Of the alternatives, '{order.said}' is left out.")
            continue
        attempt = copy(story)
        try:
            last = _follow(attempt, order, following, last)
            story, is_done = attempt, True
        except Refusal as refusal:
            is_done = False
            if order.mood is Mood.AIM or (following and following.mood is Mood.OR):
                story.note(
                    f"'{order.said}' cannot be done, and is taken as {'a purpose' if order.mood is Mood.AIM else 'one alternative'}."
                )
            elif skip_unknown:
                refusals.append(refusal)
            else:
                raise
    if not story.steps and refusals:
        raise refusals[0]
    if not story.steps:
        raise BadRequest('The text asks for nothing; say what to do, such as "sit on the sofa".')
    return Reading(story.steps, tuple(map(str, refusals)), story.notes)


def _follow(story: Story, order: Order, following: Order | None, last: list[Draft]) -> list[Draft]:
    """Add the steps of one clause. Return its drafts, or `last` if it has none, for "again"."""
    if order.mood is Mood.IF:
        raise UnknownVerb(f"Cannot tell whether to do '{order.said}'; leave the condition out.")
    if order.mood is Mood.NOT:
        _refrain(story, order)
        return last
    drafts = [] if order.mood is Mood.REMARK else read_clause(_without_cataphor(order), order.said)
    if not drafts or drafts[0].deed == "remark":
        _remark(story, order)
        return last
    if (
        drafts[0].deed == "veer"
        and following
        and re.search(r" (?:to|towards?) |^(?!stand|wait|turn$)", following.words)
    ):
        return last  # "turn and go to the desk", "go and sit down"
    if is_again := drafts[0].deed == "again":
        if not last:
            raise UnknownVerb(f"Nothing comes before '{order.said}'; say what to do.")
        drafts = [replace(draft, clause=order.said, times=drafts[0].times) for draft in last]
    for count in range(drafts[0].times):
        for draft in drafts:
            if count or is_again:
                _undo(story, draft)
            DEEDS[draft.deed](story, draft)
    return drafts


def _undo(story: Story, draft: Draft) -> None:
    """To sit twice one gets up between, and to go somewhere twice one goes back."""
    if (
        draft.deed in ("sit", "lie")
        and story.posture == draft.deed
        and draft.fields.get("relation") != "up"
    ):
        story.add(Step("stand", draft.clause))
    elif draft.deed == "go" and (draft.phrase.name or draft.phrase.point):
        DEEDS["back"](story, replace(draft, phrase=read_phrase("")))


def _without_cataphor(order: Order) -> str:
    """In "before you sit on the sofa, touch it", the sofa is named by a clause that comes later."""
    if order.after and re.search(r" it\b", order.words):
        with suppress(*Refusal):
            phrase = read_clause(order.after, "")[-1].phrase
            if phrase.name and not phrase.is_pronoun:
                return re.sub(r" it\b", lambda _: f" the {phrase.text}", order.words, count=1)
    return order.words


def _shun(story: Story, order: Order) -> None:
    """Keep "sit down" and "watch TV" off a seat that the text rules out, wherever it does."""
    with suppress(*Refusal):
        draft = read_clause(order.words, order.said)[0]
        story.shunned += tuple(
            (draft.deed, each.name) for each in (draft.phrase, *draft.phrase.others)
        )


def _refrain(story: Story, order: Order) -> None:
    if _ROUTES.match(order.words):
        raise UnknownVerb(f"Cannot keep to '{order.said}'; name places to go by way of instead.")
    if re.fullmatch(
        "move|go anywhere|do anything|do nothing|get up|stand up|go nowhere",
        order.words.partition(" for ")[0],
    ):
        words = re.sub("^.*?(?= for |$)", "wait", order.words, count=1)
        return DEEDS["wait"](story, read_clause(words, order.said)[0])
    return story.note(f"Not done, as asked: '{order.said}'.")


def _remark(story: Story, order: Order) -> None:
    """Learn from "the cat is on the couch" where the cat is."""
    story.note(f"No motion for '{order.said}'.")
    phrase = read_phrase(_TOLD.sub(r"\1", order.words, count=1))
    if is_small(phrase):
        with suppress(*Refusal):
            if place := said_place(story, phrase, order.said):
                story.remember(phrase.name, place)
        story.it = phrase.name
