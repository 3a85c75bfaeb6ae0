"""Which words are verbs, and what may stand before one without changing what is asked."""

import re
from collections.abc import Sequence
from functools import lru_cache

from motion_synth_ros.language.grammar.activities import ACTIVITIES
from motion_synth_ros.language.grammar.hand_verbs import HANDLING, SWITCHING
from motion_synth_ros.language.grammar.phrases import PRONOUNS, is_noun
from motion_synth_ros.language.grammar.verbs import GESTURES, GOING, RESTING
from motion_synth_ros.scene.labels import nouns as group

FORMS = (*ACTIVITIES, *RESTING, *GESTURES, *SWITCHING, *GOING, *HANDLING)  # the first fit is taken
VERBS = frozenset(verb.split()[0] for form in FORMS for verb in form.verbs.split("|"))
DETERMINERS = group("the a an your some any all both each another two three more")
_IRREGULAR = {
    form: verb
    for verb, *forms in map(
        str.split,
        [
            "go went gone",
            " sit sat",
            " stand stood",
            " take took taken",
            " get got",
            " lie lying lain lied",
            " lay laid",
            " find found",
            " run ran",
            " come came",
            " bring brought",
            " hold held",
            " sleep slept",
            " eat ate",
            " drink drank",
            " write wrote",
            " throw threw",
            " make made",
            " hang hung",
            " choose chose",
            " send sent",
            " have has had",
            " do did",
            " fall fell",
            " wake woke",
            " bend bent",
            " keep kept",
            " break broke",
            " speak spoke",
            " shake shook",
            " begin began",
        ],
    )
    for form in forms
}
# Nouns too, but seldom when they stand alone where a verb may.
_MOSTLY_VERBS = group("drink watch shower stand work switch flush search brush")
_AFTER_VERBS = group("you to towards toward over back left right straight up down off out")
SUBJECT = (
    r"(?:i|you|we|he|she|they|someone|somebody|(?:the |an? )?(?:person|man|woman|human|agent|robot"
    r"|user|character|avatar))"
)
NEGATION = re.compile(
    r"(?:(?:do|does|did|am|is|are|try|be sure|make sure) )?(?:not|never|no|cannot|\w+n't|avoid)"
    r"(?: ever| to)? "
)
_LEAD = re.compile(
    r"(?:please|now|first|firstly|secondly|next(?! to)|also|just|then|so|still|finally|lastly|ok"
    r"|okay|usually|always|simply|later|eventually|immediately|carefully|gently|maybe|kindly"
    r"|probably|unfortunately|actually|typically|normally|possibly|sometimes|often|generally"
    r"|basically|initially|thirdly|quietly|meanwhile|automatically|optionally|first of all|at first"
    r"|to (?:finish|start|begin)(?: with)?(?= i | you )|(?:the|your) (?:task|goal|job) is(?: to)?"
    r"|(?:in|at) (?:the |your )?(?:home|house)(?! office)|(?:early|this|today) morning"
    r"|one(?= \w+s )"
    r"|from (?:there|here)|to do (?:this|that|so)|at last|in the end|let(?: us)?$"
    rf"|(?:can|could|would|will) you|{SUBJECT}|will|would|shall|should|must|can(?! of)|could|may"
    r"|might|(?:want|need|like) you to|(?:make sure|be sure|think)(?: that)? you"
    r"|(?:don't|do not) forget to|in the (?:morning|evening)|at night|every \w+|today|tonight)"
    r"(?: |$)"
)
_BEFORE_VERB = re.compile(
    r"(?:am|is|are|was|be|have|has|let us|let|gonna|to|in order to|go ahead|make sure|be sure|keep"
    r"|(?:going|want|need|have|has|had|like|decide|proceed|start|begin|continue|try|tries|plan"
    r"|ready|about|remember|able|time|wish|love|prepare|intend|got|used|prefer|choose)(?:s|d"
    r"|ed)? to"
    r"|(?:start|begin|continue|repeat)(?:s|ed|ning|ing)?"
    r"|spend (?:\w+ ){1,2}(?:minutes|seconds|time)"
    r"|do|get|go|goes|went|come|go to|go over|reach out|reach over|bend down|bend over) "
)
_NOT_LEADS = re.compile(
    r"(?:go|going) to (?:sleep|work|bed)$|go (?:back|close|to face)\b|(?:have|has) a "
    r"|keep (?:go|walk)"
    r"|(?:\w+ )?to (?:sink|shower|switch|light|phone|microwave|stand|iron|trash|water|back|end|head"
    r"|side)\b(?! (?:the|it|on|off|up)\b)|(?:start|be) (?:seated|dry|wash|washer|washing machine)$"
    r"|(?:am|is|are|was|be) (?:clean|dry|wet|open|close|warm|cool|empty|back|done|set|light)\b"
    r"|(?:do|get) (?!(?!back|work|up)\w+ (?:the|your|it) )"
)
WORDS = f"{_LEAD.pattern} {_BEFORE_VERB.pattern} {NEGATION.pattern}"


def verb_of(word: str) -> str | None:
    """The plain form of a verb that some form begins with: "sits", "sitting", "sat" are "sit"."""
    if word in _IRREGULAR or word in VERBS:
        return _IRREGULAR.get(word, word)
    for ending in ("s", "es", "ed", "ing", "ies", "ied"):
        if word.endswith(ending) and len(stem := word.removesuffix(ending)) > 1:
            guesses = [stem + "y"] if ending.startswith("ie") else [stem, stem + "e"]
            guesses += [stem[:-1]] * (stem[-1] == stem[-2])
            if found := next((guess for guess in guesses if guess in VERBS), None):
                return found
    return None


def noun_length(words: Sequence[str]) -> int:
    """How many of the first words make the longest known name."""
    return next((n for n in (3, 2, 1) if n <= len(words) and is_noun(" ".join(words[:n]))), 0)


def is_verb(words: Sequence[str]) -> bool:
    """Whether some words begin with a verb: "water the plant" does, "frying pan" does not."""
    if not words or verb_of(words[0]) is None:
        return False
    length = noun_length(words)
    if length != 1 or (words[0] in _MOSTLY_VERBS and words[1:2] != ["of"]):
        return length < 2 or words[1] in ("on", "up", "out")  # not "trash can", but "plug in"
    following = "".join(words[1:2])
    is_object = following in (*DETERMINERS, *PRONOUNS) or noun_length(words[1:]) > 0
    return is_object or following in _AFTER_VERBS or words[:2] == ["plug", "in"]


@lru_cache(1024)
def without_leads(words: str) -> str:
    """Drop "please", "I am going to" and the like, and put the verb in its plain form."""
    while True:
        lead, helper = _LEAD.match(words), _BEFORE_VERB.match(words)
        rest = words[helper.end() :] if helper and not _NOT_LEADS.match(words) else ""
        if rest and (is_verb(rest.split()) or _is_led_verb(rest)):
            words = rest
        elif lead:
            words = words[lead.end() :]
        else:
            break
    first, space, rest = words.partition(" ")
    return f"{verb_of(first)}{space}{rest}" if is_verb(words.split()) else words


def _is_led_verb(words: str) -> bool:
    """ "Going to sit", after "am"."""
    is_led = _BEFORE_VERB.match(words) or re.match(
        "(?:then|now|also|just|finally|still|first) ", words
    )
    return bool(is_led) and is_verb(without_leads(words).split())
