"""Words that ask for no motion: negations, remarks, and those that nothing has heeded."""

import re
from collections.abc import Sequence
from contextlib import suppress

from motion_synth_ros.errors import UnknownObject, UnknownVerb
from motion_synth_ros.language.deeds.story import Story
from motion_synth_ros.language.deeds.whereabouts import said_place
from motion_synth_ros.language.grammar import spelling
from motion_synth_ros.language.grammar.drafts import read_clause
from motion_synth_ros.language.grammar.order import Mood, Order
from motion_synth_ros.language.grammar.phrases import is_noun, read_phrase

_OF_THE_ROUTE = re.compile(
    r"(?:walk|go|step|run|pass|get|come|bump) (?:on|over|through|near|across|past|by|between|close)"
    r"\b|bump |the |your "
)
_KEEPING_STILL = re.compile(r"(?:move|go \w+where|do \w+thing|get up|stand up)(?= for |$)")
_AROUND_A_THING = r"^(?:see|hear|notice|there is)\w* | (?:looks|wants|needs|ring|is \w+$).*"
_TOLD = re.compile(
    r"^(?:(?:see|notice|there (?:is|are)) )?(.+?)(?: (?:is|are))?(?: \w+ing)?(?= (?:on|in) )"
)


def shunned(orders: Sequence[Order]) -> tuple[tuple[str, str], ...]:
    """The deeds and names that "don't" rules out, so that "sit down" keeps off such a seat."""
    found = []
    for order in orders:
        if order.mood is Mood.NOT:
            with suppress(UnknownVerb):
                draft = read_clause(order.words, order.said)[0]
                found += [(draft.deed, each.name) for each in (draft.phrase, *draft.phrase.others)]
    return tuple(found)


def refrain(story: Story, order: Order) -> None:
    """Leave a deed undone. "Don't move" is to wait, and a route cannot be ruled out."""
    if _OF_THE_ROUTE.match(order.words):
        raise UnknownVerb(f"Cannot keep to '{order.said}'; name places to go by way of instead.")
    if still := _KEEPING_STILL.match(order.words):
        story.add(read_clause(f"wait{order.words[still.end() :]}", order.said)[0].step("wait"))
    else:
        story.note(f"Not done, as asked: '{order.said}'.")


def remark(story: Story, order: Order) -> None:
    """Learn from "the cat is on the couch" where the cat is."""
    if re.search(r"\b(?:turn|take a|make a) (?:left|right|around)\b", order.words):
        raise UnknownVerb(f"Cannot follow '{order.said}'; put a comma before its action.")
    story.note(f"No motion for '{order.said}'.")
    words = _TOLD.sub(r"\1", order.words, count=1)
    phrase = read_phrase(re.sub(_AROUND_A_THING, "", words))
    if phrase.is_small:
        with suppress(UnknownVerb, UnknownObject):
            if not story.has(phrase) and (place := said_place(story, phrase, order.said)):
                story.remember(phrase.name, place)
        story.it = phrase.name
    elif phrase.is_furniture and order.words.startswith(("see ", "notice ", "there ")):
        story.it = phrase.name  # "I see the sofa, and sit on it"


def tell_leftovers(story: Story, order: Order, first: int) -> None:
    """Note unknown words and names of things, if no step from `first` on or note shows them."""
    shown = " ".join(
        [*(f"{step.target} {step.item}" for step in story.steps[first:]), *story.notes]
    )
    words = order.words.split()[1:]
    lost = [w for w in words if w.isalpha() and (is_noun(w) or not spelling.is_ours(w))]
    if lost := [word for word in lost if word not in shown.lower()]:
        story.note(f"Not heeded: '{' '.join(lost)}'.")
