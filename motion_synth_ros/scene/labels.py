"""What a label's name says about the points that carry it."""

import re
import unicodedata
from enum import IntEnum
from functools import lru_cache

UNLABELLED = "unlabelled"


def nouns(text: str) -> frozenset[str]:
    """Return the set of words that spaces separate in `text`."""
    return frozenset(text.split())


# All are compared with a name's last word: a "floor lamp" is a lamp, a "door mat" a mat.
_FLOORS = nouns("floor flooring ground")
_GROUND = _FLOORS | nouns(
    "carpet carpeting rug mat doormat floormat stair staircase stairway step ramp threshold "
    "doorsill landing sidewalk pavement road terrain grass earth path gravel dirt sand"
)
_NAMELESS = nouns(
    "unlabelled unlabeled unannotated unclassified undefined unknown none void background "
    "clutter misc other otherstructure unsegmented"
)
_STRUCTURE = nouns("wall structure building platform stage elevator")
_SHEETS = nouns("ceiling door window windowpane curtain railing partition fence")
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

# How label sets dress a name up, and what is left of it.
_DRESSINGS = [
    (re.compile(pattern), plain)
    for pattern, plain in (
        (r"( (merged|stuff|other|[a-z]))+$", ""),  # COCO's "table-merged"; a model's "SofaC"
        (r"^(floor|wall|ceiling) (wood|tile|stone|marble|brick|concrete|panel)$", r"\1"),  # COCO
        (r"^(ground|floor) (plane|slab)$", r"\1"),  # Gazebo
    )
]
# ADE20K parts synonyms with commas, or with semicolons that stand for blanks as well.
_ADE_FIRST = re.compile(
    r"((coffee|pool|swivel|kitchen|crt|bulletin|arcade|traffic|screen|chest;of);)?[^,;]*"
)


class Kind(IntEnum):
    """Whether points with a label can be ground."""

    GROUND = 0  # floors, carpets, stairs, ramps
    EITHER = 1  # unlabelled, or part of the building: geometry decides
    THING = 2  # furniture and everything else


@lru_cache(4096)
def words(label: str) -> str:
    """Return `label` as lower-case words: "CoffeeTable" and "coffee_table_03" are "coffee table".

    COCO's "floor-wood" and ADE20K's "floor, flooring" are "floor". A label with no letters stays.
    """
    first = next(_ADE_FIRST.finditer(unicodedata.normalize("NFKC", label)))[0]
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", " ", first)
    plain = " ".join(re.findall(r"[^\W\d_]+", spaced.lower()))
    for dressing, left in _DRESSINGS:
        plain = dressing.sub(left, plain)
    return plain or label.strip()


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


def is_floor(label: str) -> bool:
    """Say whether `label` names a floor, unlike stairs or a carpet."""
    return is_one_of(label, _FLOORS)


def is_shell(label: str) -> bool:
    """Say whether `label` names the ground, a wall or the ceiling."""
    return is_one_of(label, _GROUND | _STRUCTURE | {"ceiling"})


def is_furniture(label: str) -> bool:
    """Say whether `label` names something with an inside, unlike a wall or a curtain."""
    return kind_of(label) == Kind.THING and not is_one_of(label, _SHEETS)
