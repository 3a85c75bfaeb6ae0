"""Everyday names of furniture, and which of them mean the same."""

import re

# One kind of thing a line. The first name stands for the rest.
_SAME = """
sofa, couch, settee, loveseat, sofa bed
armchair, easy chair, lounge chair, recliner, sofa chair
ottoman, footstool, pouf, pouffe
refrigerator, fridge, fridge door, refrigerator door, icebox
shelf, bookshelf, bookcase, shelving, shelving unit, shelf unit
nightstand, bedside table, night table, bedside cabinet
side table, end table
dining table, dinner table, kitchen table
cabinet, cupboard
kitchen cabinet, kitchen cupboard
wardrobe, closet, armoire
dresser, chest of drawers
counter, countertop, worktop, kitchen counter
tv, television, telly, tv set, television set
tv stand, tv cabinet, tv unit, television stand
trash can, bin, trash, trash bin, garbage, garbage can, garbage bin, dustbin, rubbish bin
trash can, wastebasket, waste bin
stove, cooker, hob, cooktop
sink, basin, washbasin
toilet, loo, lavatory, wc
bathtub, bath, tub
washing machine, washer
carpet, rug
picture, painting
lamp, light
plant, houseplant, potted plant, indoor plant
computer, pc
elevator, lift
column, pillar
cart, trolley
curtain, drape
stair, staircase, stairway
"""
# Kinds of a thing whose names do not end in the word for it, as "office chair" does.
_KINDS = {"armchair": "chair", "barstool": "stool"}
_NOT_KINDS = {"occupied bed", "flower bed", "dog bed", "toilet seat"}
# What a label set that does not tell them apart calls these things.
BROADER = {"diningtable": "table", "diningchair": "chair", "kitchencabinet": "cabinet"}
SEATS = ("chair", "sofa", "stool", "bench", "ottoman", "seat")
BERTHS = ("bed", "sofa")  # in order of preference

_PLURALS = (
    (r"lves$", "lf"),
    (r"(ch|sh|x|ss)es$", r"\1"),
    (r"(?<=[^aeiou]{2})ies$", "y"),
    (r"(?<!s)s$", ""),
)


def spelling(name: str) -> str:
    """A name in the singular and without spaces: "book shelves" is "bookshelf"."""
    for plural, singular in _PLURALS:
        if re.search(plural, name):
            return re.sub(plural, singular, name).replace(" ", "")
    return name.replace(" ", "")


_FIRST_NAMES = {
    spelling(name): spelling(line.partition(",")[0])
    for line in _SAME.strip().splitlines()
    for name in line.split(", ")
}


def meaning(name: str) -> str:
    """One spelling for all the names of a thing."""
    return _FIRST_NAMES.get(spelling(name), spelling(name))


def is_a(name: str, kind: str) -> bool:
    """Whether `name` is `kind`, or a sort of it: a coffee table is a table."""
    words = name.split()
    endings = {meaning(" ".join(words[first:])) for first in range(len(words))}
    endings |= {_KINDS[ending] for ending in endings if ending in _KINDS}
    return meaning(kind) == meaning(name) or (meaning(kind) in endings and name not in _NOT_KINDS)


def alike(one: str, other: str) -> bool:
    """Whether two phrases can mean one object."""
    return is_a(one, other) or is_a(other, one)


def restful(name: str, lying: bool = False) -> bool:
    """Whether a thing is made to be sat or lain on."""
    return any(is_a(name, kind) for kind in (BERTHS if lying else SEATS + BERTHS))
