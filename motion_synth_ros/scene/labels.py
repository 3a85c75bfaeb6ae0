"""What a label's name says about the points that carry it."""

import re
from enum import IntEnum

UNLABELLED = "unlabelled"


def nouns(text: str) -> frozenset[str]:
    """Return the set of words that spaces separate in `text`."""
    return frozenset(text.split())


# All are compared with a name's last word: a "floor lamp" is a lamp, a "door mat" a mat.
_GROUND = nouns(
    "floor flooring ground carpet rug mat doormat stair staircase stairway step ramp "
    "threshold doorsill landing sidewalk pavement road terrain grass"
)
_NAMELESS = nouns(
    "unlabelled unlabeled unannotated unclassified undefined unknown none void background "
    "clutter misc other otherstructure"
)
_STRUCTURE = nouns("wall structure building platform stage elevator")
_SHEETS = nouns("ceiling door window curtain railing partition fence")
# Metres that the longest side of such a thing exceeds, even when it is seen only in part.
_LEAST_SIZES = {
    0.55: nouns(
        "wall ceiling door curtain sofa couch bed bench desk counter bookshelf bookcase "
        "wardrobe refrigerator fridge bathtub"
    ),
    0.3: _GROUND
    | nouns(
        "window column beam chair armchair stool table shelf shelve shelving cabinet cupboard "
        "dresser nightstand stove toilet otherfurniture furniture"
    ),
}


class Kind(IntEnum):
    """Whether points with a label can be ground."""

    GROUND = 0  # floors, carpets, stairs, ramps
    EITHER = 1  # unlabelled, or part of the building: geometry decides
    THING = 2  # furniture and everything else


def words(label: str) -> str:
    """Return `label` as lower-case words: "CoffeeTable" and "coffee_table_03" are "coffee table".

    A label with no letters stays as it is.
    """
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", " ", label)
    return " ".join(re.findall(r"[^\W\d_]+", spaced.lower())) or label.strip()


plain_name = words


def is_one_of(label: str, group: frozenset[str]) -> bool:
    """Say whether the last word of `label`, singular or plural, is in `group`."""
    noun = words(label).rpartition(" ")[2]
    return noun in group or noun.removesuffix("s") in group


def is_nameless(label: str) -> bool:
    """Say whether `label` only tells that the segmenter did not know."""
    return not label.strip() or is_one_of(label, _NAMELESS)


def least_size(label: str) -> float:
    """Return the metres under which nothing can be called `label`; 0 when it may be small."""
    return next((size for size, group in _LEAST_SIZES.items() if is_one_of(label, group)), 0.0)


def kind_of(label: str) -> Kind:
    """Say whether points called `label` can be ground."""
    if is_one_of(label, _GROUND):
        return Kind.GROUND
    return Kind.EITHER if is_nameless(label) or is_one_of(label, _STRUCTURE) else Kind.THING


def is_shell(label: str) -> bool:
    """Say whether `label` names the ground, a wall or the ceiling."""
    return is_one_of(label, _GROUND | _STRUCTURE | {"ceiling"})


def is_furniture(label: str) -> bool:
    """Say whether `label` names something with an inside, unlike a wall or a curtain."""
    return kind_of(label) == Kind.THING and not is_one_of(label, _SHEETS)
