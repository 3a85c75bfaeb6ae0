"""Small things, which scans seldom hold, and the furniture where each is usually found."""

from typing import NamedTuple

from motion_synth_ros.language import nouns
from motion_synth_ros.language.nouns import listed, spelling

# Homes in order of preference, and then the things. A thing with no home may lie anywhere.
_LOOSE = {
    "": """thing, something, anything, item, object, stuff, everything, key, keychain, key ring,
        wallet, purse, bag, backpack, handbag, card, credit card, money, coin, watch, wristwatch,
        charger, tablet, ipad, headphone, headset, earphone, earbud, glasses, sunglasses, cd, disc,
        disk, dvd, record, tape, cassette, box, package, parcel, basket, vase, statue, figurine,
        sculpture, bust, award, globe, device, gadget, trophy, ornament, candle, candle holder,
        candlestick, holder, flower, tissue, tissue box, kleenex, toy, teddy bear, doll, ball,
        basketball, bat, racket, racquet, dumbbell, watering can, spray, spray bottle, camera,
        battery, flashlight, umbrella, hat, cap, scissors, tool, hammer, mail, letter, envelope,
        photo, medicine, pill, container, tray, cloth, rag, duster, broom, mop, vacuum, iron,
        lighter, match, controller, joystick, cord, cable, plug, case, bucket, boot, shoe, slipper,
        coaster, jewelry, ring, guitar""",
    "coffee table, tv stand, side table, table, sofa": """remote, remote control, control, clicker,
        remote controller, magazine, newspaper, news paper""",
    "side table, desk, nightstand, coffee table, table": """phone, cell phone, cellphone, mobile,
        smartphone, cell, call, telephone, handset, receiver""",
    "nightstand, side table, desk, dresser": "clock, alarm clock, alarm",
    "shelf, desk, coffee table, nightstand, table": """book, bookmark, novel, textbook, album,
        dictionary""",
    "desk, table": """laptop, laptop computer, notebook, notepad, pen, pencil, marker, paper,
        folder, file, stapler, homework, paperwork, note, journal, diary""",
    "bed, sofa": "pillow, cushion, blanket, sheet, duvet, cover, comforter, quilt, bedding",
    "sofa, bed, floor": "cat, kitten, kitty, dog, puppy, pet, fur",
    "refrigerator, counter, kitchen cabinet, table": """food, milk, egg, cheese, butter, meat,
        chicken, turkey, fish, beef, steak, bacon, ham, sausage, vegetable, veggie, lettuce, tomato,
        carrot, cabbage, juice, beer, soda, drink, beverage, yogurt, cream, creamer, ice, leftover,
        ingredient, salad, pizza, ice cream, perishable, jam, sauce, produce""",
    "counter, kitchen cabinet, table, refrigerator": """grocery, grocery bag, shopping, bread, loaf,
        toast, sandwich, snack, fruit, apple, banana, potato, onion, cereal, pasta, noodle, rice,
        soup, cake, cookie, chip, popcorn, meal, dinner, lunch, breakfast, supper, slice, wedge,
        coffee, coffee grounds, coffee bean, filter, tea, tea bag, sugar, flour, oil, salt, pepper,
        spice, seasoning, shaker, wine, bottle, can, jar, carton, jug, pitcher, kettle, teapot,
        cutting board, chopping board, napkin, paper towel, tablecloth, table cloth, placemat,
        place mat, table mat""",
    "kitchen cabinet, cabinet, counter, sink, table, dishwasher": """dish, plate, bowl, cup, mug,
        glass, saucer, fork, spoon, knife, butter knife, utensil, cutlery, silverware, tableware,
        spatula, ladle, scoop, crockery, flatware, dinnerware, chopstick, vessel""",
    "stove, kitchen cabinet, counter, sink": "pan, pot, frying pan, saucepan, skillet, wok",
    "sink, counter, cabinet, shower, bathtub": """soap, dish soap, hand soap, sponge, scrubber,
        brush, scrub brush, detergent, liquid, dispenser, toothbrush, tooth brush, toothpaste,
        tooth paste, paste, floss, mouthwash, razor, comb, hairbrush, lotion, towel, hand towel,
        washcloth, sanitizer, cleaner, makeup, hair dryer, tube""",
    "shower, bathtub, sink": "shampoo, conditioner, body wash, shower gel, loofah",
    "toilet": "toilet paper, toilet roll, toilet brush, plunger, roll",
    "laundry basket, wardrobe, dresser, washing machine, bed": """clothes, clothing, laundry, shirt,
        pants, trousers, jeans, dress, skirt, sock, jacket, coat, sweater, pajamas, pyjamas, hanger,
        underwear""",
    "washing machine": """laundry basket, clothes basket, hamper, laundry detergent, laundry soap,
        washing powder, softener, bleach""",
}
# Parts of furniture, what stands on it for good, and what is only on a screen.
_FIXED = {
    "dish rack, counter, sink": "drying rack, dish rack, drainer, dish drainer, draining board",
    "sink": "faucet, tap, water, drain, spout, hot water, cold water",
    "shower, bathtub": "shower head",
    "stove": "burner, gas, flame, heat",
    "toilet": """toilet seat, toilet lid, toilet tank, flush, flusher, toilet paper holder,
        toilet paper hanger""",
    "desk, table": "computer, pc, desktop, desktop computer",
    "computer, laptop, monitor, desk": """keyboard, key board, mouse, mouse pad, monitor, screen,
        email, e mail, inbox, message, browser, internet, web, net, website, web site, site,
        web page, url, address, link, icon, app, application, program, software, document, password,
        account, username, google, gmail, chrome, firefox, outlook, search, text, subject,
        recipient, work, report, explorer, facebook, youtube, computer screen, computer monitor,
        search engine, search bar, search box, address bar, query, result, information, spreadsheet,
        project, task, attachment, provider, client, game, word""",
    "tv": "channel, show, volume, programme, station",
    "tv, computer": "movie, film, video, news, netflix",
    "radio, stereo, speaker, cd player, computer, tv stand, shelf": "music, song, playlist, track",
    "tv stand, shelf, side table, table, desk": """radio, stereo, speaker, player, cd player,
        dvd player, music player, record player, sound system, stereo system, console, ipod""",
    "counter, kitchen cabinet, table": """coffee maker, coffee machine, coffee pot, coffeemaker,
        espresso machine, toaster, blender, mixer, grinder""",
    "lamp": "light switch, switch, wall switch, switch board, light switch board, bulb",
    "dresser, cabinet, desk, nightstand": "drawer",
    "wall": "outlet, socket, thermostat, towel rack, towel bar, towel holder, towel ring, hook",
}
# Parts of whatever was named last.
PARTS = listed(
    "button, lid, handle, knob, dial, lever, power, start, cycle, timer, setting, machine, "
    "play, enter, chain, page"
)
BODY = listed(
    "hand, arm, finger, face, teeth, tooth, "
    "mouth, hair, eye, body, head, ear, leg, feet, foot, lap, you"
)
WORN_ON_HEAD = listed("headphone, headset, earphone, earbud, glasses, sunglasses, hat, cap")
_NOT_IN_NAMES = frozenset(
    [
        "the",
        "a",
        "an",
        "your",
        "it",
        "them",
        "i",
        "you",
        "to",
        "and",
        "is",
        "are",
        "will",
        "then",
        "from",
        "with",
    ]
)
_REMOTE = {"remote", "control", "controller", "clicker"}


class Thing(NamedTuple):
    """What is known of a small thing."""

    homes: tuple[str, ...]
    is_fixed: bool  # it is not carried off, and is nowhere but at its homes


_TABLE = {
    name: Thing(tuple(listed(homes)), table is _FIXED)
    for table in (_LOOSE, _FIXED)
    for homes, names in table.items()
    for name in listed(names)
}
NAMES = [*_TABLE, *PARTS, *BODY]
_THINGS = {spelling(name): thing for name, thing in _TABLE.items()}


def is_known(name: str) -> bool:
    """Whether this is the whole name of a small thing."""
    return spelling(name) in _THINGS


def thing(name: str) -> Thing | None:
    """What is known of a name, by its longest known ending: a "wine bottle" is a bottle."""
    words = name.split()
    if _NOT_IN_NAMES & set(words):
        return None
    for ending in (" ".join(words[first:]) for first in range(len(words))):
        if is_known(ending) or nouns.is_known(ending):
            return _THINGS.get(spelling(ending))
    return None


def is_one_of(name: str, group: list[str]) -> bool:
    """Whether a name ends in a word of a group, in the singular or the plural."""
    return spelling(name.rpartition(" ")[2]) in map(spelling, group)


def same(one: str, other: str) -> bool:
    """Whether two names can mean one small thing: "tv remote" and "remote control" do."""
    ones, others = ([spelling(word) for word in name.split()] for name in (one, other))
    short, long = sorted(("".join(ones), "".join(others)), key=len)
    is_joined = short == long or (short in ("book", "phone", "brush") and long.endswith(short))
    return bool(ones and others) and (
        is_joined or ones[-1] == others[-1] or all(_REMOTE & set(each) for each in (ones, others))
    )
