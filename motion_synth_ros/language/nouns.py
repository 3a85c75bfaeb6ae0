"""Everyday names of furniture, as people and label sets spell them, and which mean the same."""

import re
from functools import lru_cache

# One kind of thing a line. The first name stands for the rest.
_SAME = """
sofa, couch, settee, loveseat, love seat, sofa bed, sectional, futon, chaise
armchair, arm chair, easy chair, lounge chair, recliner, sofa chair
office chair, desk chair, computer chair, swivel chair
dining chair, kitchen chair
ottoman, footstool, foot stool, footrest, foot rest, leg rest, pouf, pouffe, hassock
bar stool, barstool
bean bag, beanbag
refrigerator, fridge, refridgerator, icebox, freezer
shelf, bookshelf, book shelf, bookcase, book case, shelving, shelving unit, shelf unit, wall unit
trash can, recycling container, trash container, garbage pail, garbage bag, trash bag
shelf, baker rack, cubby, shelve
nightstand, night stand, bedside table, bed side table, night table, bedside cabinet, bed stand
nightstand, bedside stand, bed table
side table, end table, corner table, accent table, lamp table
coffee table, cocktail table, center table, centre table, tea table
dining table, dinner table, kitchen table, dining room table, breakfast table, dining set
desk, computer desk, office desk, writing desk, work desk, computer table, study table, work table
desk, workstation, work station
cabinet, cupboard, cabinetry, base cabinet, sideboard, credenza, hutch, buffet
kitchen cabinet, kitchen cupboard
file cabinet, filing cabinet
wardrobe, closet, armoire, almirah, walk in closet
dresser, chest of drawers, bureau, chest, dressing table
counter, countertop, counter top, worktop, kitchen counter, kitchen bench
kitchen island, island, island counter, counter island, peninsula
tv, television, telly, tv set, television set, television receiver, tv screen, tv monitor
tv, television screen
tv stand, tv cabinet, tv unit, television stand, tv table, entertainment center, media console
tv stand, entertainment centre, entertainment unit, entertainment stand, television table
trash can, bin, trash, trash bin, garbage, garbage can, garbage bin, dustbin, rubbish bin, ashcan
trash can, wastebasket, waste basket, waste bin, recycling bin, recycle bin, trash basket, rubbish
stove, cooker, hob, cooktop, stove top, range
microwave, microwave oven
dishwasher, dish washer, dishwashing machine, dish washing machine
sink, basin, washbasin, wash basin, sink basin
toilet, loo, lavatory, wc, commode, toilet bowl
bathtub, bath tub, bath, tub
shower, shower stall, shower cabin
washing machine, wash machine, washer, laundry machine, clothes washer
dryer, drier, clothes dryer, tumble dryer
laundry basket, hamper, laundry hamper, clothes basket
carpet, rug, floor mat, mat
picture, painting, poster
whiteboard, white board, board, blackboard, chalkboard
lamp, light, lamp light, lampshade, lamp shade, room light
light switch, switch, wall switch, switch board, light switch board
plant, houseplant, house plant, potted plant, indoor plant
computer, pc, desktop, desktop computer, computer tower, cpu
monitor, computer monitor, computer screen, crt screen
window, windowpane, window sill
door, room door, doorway, entrance, exit, front door, door frame
elevator, lift
column, pillar
cart, trolley
curtain, drape
blind, window blind
stair, staircase, stairway
fireplace, fire place, hearth, mantel, mantle
pillow, cushion, throw pillow
floor, ground
bed, mattress
safe, vault, lock box, lockbox
radiator, heat register
"""
_OTHERS = """chair, seat, bench, stool, table, oven, wall, ceiling, mirror, piano, rack,
stand, heater, fan, vanity, floor lamp, table lamp, desk lamp, ceiling lamp, range hood,
towel rack, shoe rack, dish rack, coat rack, ironing board, vending machine, air conditioner, bar,
pool table, changing table, high chair, wheelchair, bunk bed, dog bed, flower bed, occupied bed,
bathroom cabinet, wall cabinet, medicine cabinet, console table, pantry, treadmill, printer, person,
other furniture, exercise machine, water cooler, toilet paper holder, towel holder, surface,
drying rack, berth"""
# Kinds of a thing whose names do not end in the word for it, as "office chair" does.
_KINDS = {"armchair": "chair", "kitchenisland": "counter", "vanity": "counter"}
_NOT_KINDS = {"occupied bed", "flower bed", "dog bed", "toilet seat", "light switch", "tea light"}
# What a label set that does not tell them apart calls these things.
BROADER = {
    "diningtable": "table",
    "coffeetable": "table",
    "sidetable": "table",
    "nightstand": "side table",
    "diningchair": "chair",
    "officechair": "chair",
    "barstool": "stool",
    "vanity": "counter",
    "consoletable": "table",
    "pantry": "cabinet",
    "rack": "shelf",
    "kitchencabinet": "cabinet",
    "bathroomcabinet": "cabinet",
    "filecabinet": "cabinet",
    "kitchenisland": "counter",
    "floorlamp": "lamp",
    "tablelamp": "lamp",
    "desklamp": "lamp",
    "stove": "oven",
    "oven": "stove",
}
SEATS = ("chair", "sofa", "stool", "bench", "ottoman", "seat", "bean bag")
BERTHS = ("bed", "sofa")  # in order of preference
TABLES = ("table", "desk", "counter")  # that one sits at
SURFACES = (*TABLES, "nightstand", "dresser", "tv stand", "shelf", "cabinet")  # that things lie on
APPLIANCES = ("refrigerator", "microwave", "oven", "stove", "dishwasher", "washing machine", "sink")
WITH_DOORS = (
    *("refrigerator", "microwave", "oven", "dishwasher", "washing machine", "dryer"),
    *("cabinet", "wardrobe", "safe", "shower", "pantry"),
)

MACHINES = APPLIANCES + WITH_DOORS

_PLURALS = (
    (r"lves$", "lf"),
    (r"knives$", "knife"),
    (r"loaves$", "loaf"),
    (r"(ch|sh|x|ss|[ma]ato|tato)es$", r"\1"),
    (r"(?<!mov)(?<!ook)(?<=[^aeiou])(?<=\w{3})ies$", "y"),
    (r"(?<!s)s$", ""),
)


def listed(names: str) -> list[str]:
    """The names that commas separate in a table."""
    return [" ".join(name.split()) for name in names.split(",") if name.strip()]


@lru_cache(4096)
def spelling(name: str) -> str:
    """A name in the singular and without spaces: "book shelves" is "bookshelf"."""
    for plural, singular in _PLURALS:
        if re.search(plural, name):
            return re.sub(plural, singular, name).replace(" ", "")
    return name.replace(" ", "")


_LINES = [listed(line) for line in _SAME.strip().splitlines()] + [[n] for n in listed(_OTHERS)]
NAMES = [name for line in _LINES for name in line]
_FIRST_NAMES = {spelling(name): line[0] for line in _LINES for name in line}


def is_known(name: str) -> bool:
    """Whether this is the whole name of a piece of furniture or of a building."""
    return spelling(name) in _FIRST_NAMES


def meaning(name: str) -> str:
    """One spelling for all the names of a thing."""
    return spelling(_FIRST_NAMES.get(spelling(name), name))


@lru_cache(4096)
def _kinds(name: str) -> frozenset[str]:
    words = _FIRST_NAMES.get(spelling(name), name).split()
    if " ".join(words) in _NOT_KINDS or name in _NOT_KINDS:
        return frozenset([meaning(name)])
    endings = {meaning(" ".join(words[first:])) for first in range(len(words))}
    return frozenset(endings | {_KINDS[ending] for ending in endings if ending in _KINDS})


def is_a(name: str, *kinds: str) -> bool:
    """Whether `name` is one of `kinds`, or a sort of it: a coffee table is a table."""
    return any(meaning(kind) in _kinds(name) for kind in kinds)


def alike(one: str, other: str) -> bool:
    """Whether two names can mean one object."""
    return is_a(one, other) or is_a(other, one)


def restful(name: str, lying: bool = False) -> bool:
    """Whether a thing is made to be sat or lain on."""
    return is_a(name, *(BERTHS if lying else SEATS + BERTHS))
