"""Rooms, which are told by their furniture."""

from typing import NamedTuple

from motion_synth_ros.language.nouns import listed, spelling


class Room(NamedTuple):
    """Both lists are in order of preference."""

    marks: list[str]  # furniture that tells the room; to go to the room is to go to one of these
    surfaces: list[str]  # where small things lie in it
    is_corner: bool = False  # it is often only a part of another room


_ROOMS = {
    "kitchen, kitchenette": Room(
        listed("stove, refrigerator, kitchen cabinet, dishwasher, microwave"),
        listed("counter, kitchen cabinet, table"),
    ),
    "living room, lounge, sitting room, family room, tv room, den, living, living area": Room(
        listed("sofa, coffee table, tv stand, fireplace"),
        listed("coffee table, side table, table, shelf, tv stand"),
    ),
    "bedroom, bed room, your room": Room(
        listed("bed, nightstand, wardrobe"), listed("nightstand, dresser, desk, bed")
    ),
    "bathroom, bath room, restroom, rest room, washroom, wash room, toilet room": Room(
        listed("toilet, bathtub, shower"), listed("sink, counter, cabinet")
    ),
    "office, home office, study, computer room, work room, workspace": Room(
        listed("desk, office chair, computer"), listed("desk, table, shelf"), is_corner=True
    ),
    "dining room, dining area, dining hall, dinner room": Room(
        listed("dining table"), listed("dining table"), is_corner=True
    ),
    "entrance hall, entry hall, entryway, foyer, entrance way, entry way": Room(
        listed("shoe rack, coat rack, door"), listed("shoe rack, table, shelf"), is_corner=True
    ),
    "laundry room, utility room, laundry area": Room(
        listed("washing machine, dryer"), listed("washing machine, shelf"), is_corner=True
    ),
}
NAMES = [name for names in _ROOMS for name in listed(names)]
ROOMS = list(_ROOMS.values())
_BY_NAME = {spelling(name): room for names, room in _ROOMS.items() for name in listed(names)}


def room(name: str) -> Room | None:
    """The room of this name: "kitchen", "the kitchen area"."""
    short = name.removesuffix(" area").removesuffix(" room")
    return _BY_NAME.get(spelling(name)) or _BY_NAME.get(spelling(short))


def name_of(room: Room) -> str:
    """The first name of a room."""
    return next(listed(names)[0] for names, each in _ROOMS.items() if each is room)
