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
        coaster, jewelry, ring, guitar, glove, mitt, medication, packaging, wrapper, packet,
        towelette, treat, gift, present, frame, lantern, trinket, decoration, centerpiece, supply,
        piece, half, section, chunk, quarter, figure, calculator, fob, key fob, reading glasses,
        eyeglasses, spectacles, dustpan, pail, receipt, bill, stamp, lunchbox, blu ray""",
    "coffee table, tv stand, side table, table, sofa": """remote, remote control, control, clicker,
        remote controller, magazine, newspaper, news paper""",
    "side table, desk, nightstand, coffee table, table": """phone, cell phone, cellphone, mobile,
        smartphone, iphone, cell, call, telephone, handset, receiver""",
    "nightstand, side table, desk, dresser": "clock, alarm clock, alarm",
    "shelf, desk, coffee table, nightstand, table": """book, bookmark, novel, textbook, album,
        dictionary, cookbook, bible, paperback""",
    "desk, table": """laptop, laptop computer, notebook, notepad, pen, pencil, marker, folder, file,
        stapler, homework, paperwork, note, journal, diary""",
    "desk, table, toilet": "paper",
    "bed, sofa": """pillow, cushion, blanket, sheet, duvet, cover, comforter, quilt, bedding,
        bedspread, pillowcase""",
    "sofa, bed, floor": "cat, kitten, kitty, dog, puppy, pet, fur",
    "refrigerator, counter, kitchen cabinet, table": """food, milk, egg, cheese, butter, meat,
        chicken, turkey, fish, beef, steak, bacon, ham, sausage, vegetable, veggie, lettuce, tomato,
        carrot, cabbage, juice, beer, soda, drink, beverage, yogurt, cream, creamer, ice, leftover,
        ingredient, salad, pizza, ice cream, perishable, jam, sauce, produce, jelly, pork, lemon,
        melon, grape, berry, strawberry, cucumber, broccoli, spinach, celery, mushroom, ketchup,
        mustard, mayonnaise, dressing, condiment, lemonade, dairy, omelet, omelette, burger,
        hot dog, dough""",
    "counter, kitchen cabinet, table, refrigerator": """grocery, grocery bag, shopping, bread, loaf,
        toast, sandwich, snack, fruit, apple, banana, potato, onion, cereal, pasta, noodle, rice,
        soup, cake, cookie, chip, popcorn, meal, dinner, lunch, breakfast, supper, slice, wedge,
        coffee, coffee grounds, coffee bean, filter, tea, tea bag, sugar, flour, oil, salt, pepper,
        spice, seasoning, shaker, wine, bottle, can, jar, carton, jug, pitcher, water bottle,
        water jug, oatmeal, oat, spaghetti, macaroni, bean, muffin, bagel, bun, biscuit, cracker,
        pie, pancake, dessert, garlic, pear, peach, nut, honey, syrup, vinegar, herb, recipe,
        mixture, batter, sweetener, powder, grounds, k cup, mill, pepper mill, pepper grinder,
        cooking oil""",
    "counter, kitchen cabinet, table": """kettle, teapot, cutting board, chopping board, napkin,
        paper towel, tablecloth, table cloth, placemat, place mat, table mat, carafe, thermos,
        flask, foil, cookie sheet, baking sheet, table runner, serviette""",
    "kitchen cabinet, cabinet, counter, sink, table, dishwasher": """dish, plate, bowl, cup, mug,
        glass, saucer, fork, spoon, knife, butter knife, utensil, cutlery, silverware, tableware,
        spatula, ladle, scoop, crockery, flatware, dinnerware, chopstick, vessel, drinking glass,
        water glass, water cup, drinking cup, measuring cup, mixing bowl, serving spoon,
        serving dish, baking dish, cooking utensil, eating utensil, wineglass, teacup, tumbler,
        goblet, platter, teaspoon, tablespoon, whisk, tongs, peeler, grater, cutter, opener,
        colander, strainer, casserole, pottery, china, glassware, cookware, dishware,
        kitchenware""",
    "stove, kitchen cabinet, counter, sink": """pan, pot, frying pan, saucepan, skillet, wok,
        cooking pot""",
    "sink, counter, cabinet, shower, bathtub": """soap, dish soap, hand soap, face soap, face wash,
        sponge, scrubber, brush, scrub brush, detergent, liquid, dispenser, toothbrush, tooth brush,
        toothpaste, tooth paste, paste, floss, mouthwash, razor, comb, hairbrush, lotion, towel,
        hand towel, washcloth, sanitizer, cleaner, makeup, hair dryer, tube, solution,
        cleaning solution, washing liquid, dishwashing liquid, dishwashing soap, washing soap,
        cleaning product, shaving cream, handwash, hand wash, mouth wash, dishrag, dishwash,
        dishcloth, scourer, suds, foam, gel, denture, deodorant, cleanser""",
    "shower, bathtub, sink": "shampoo, conditioner, body wash, shower gel, loofah",
    "toilet": "toilet paper, toilet roll, toilet brush, plunger, roll, toilet tissue",
    "laundry basket, wardrobe, dresser, washing machine, bed": """clothes, clothing, laundry, shirt,
        pants, trousers, jeans, dress, skirt, sock, jacket, coat, sweater, pajamas, pyjamas, hanger,
        underwear""",
    "washing machine": """laundry basket, clothes basket, hamper, laundry detergent, laundry soap,
        washing powder, softener, bleach""",
}
# Parts of furniture, what stands on it for good, and what is only on a screen.
_FIXED = {
    "dish rack, counter, sink": "drying rack, dish rack, drainer, dish drainer, draining board",
    "sink": """faucet, tap, drinking water, running water, dishpan, dishwater, water, drain, spout,
        hot water, cold water""",
    "shower, bathtub": "shower head",
    "window": "shade, window shade, shutter",
    "stove": "burner, gas, flame, fire, heat",
    "toilet": """toilet seat, toilet lid, toilet tank, flush, flusher, toilet paper holder,
        toilet paper hanger, toilet water tank, toilet tank cover, toilet paper roll holder,
        toilet roll holder, cistern""",
    "desk, table": "computer, pc, desktop, desktop computer",
    "computer, laptop, monitor, desk": """keyboard, key board, mouse, mouse pad, monitor, screen,
        email, e mail, inbox, message, browser, internet, web, net, website, web site, site,
        web page, url, address, link, icon, app, application, program, software, document, password,
        account, username, google, gmail, chrome, firefox, outlook, search, text, subject,
        recipient, work, report, explorer, facebook, youtube, computer screen, computer monitor,
        search engine, search bar, search box, address bar, query, result, information, spreadsheet,
        project, task, attachment, provider, client, game, word, id, content, topic, tab,
        email window, browser window, contact, homepage, home page, webpage, blog, article, forum,
        social media, cursor, menu, field, assignment, presentation, data, wifi, connection, modem,
        router, yahoo, trackpad, touchpad""",
    "tv": "channel, show, volume, programme, station",
    "tv, computer": "movie, film, video, news, netflix",
    "radio, stereo, speaker, cd player, computer, tv stand, shelf": """music, song, playlist, track,
        tune, play button""",
    "tv stand, shelf, side table, table, desk": """radio, stereo, speaker, player, cd player,
        dvd player, music player, record player, sound system, stereo system, music system, boombox,
        turntable, audio equipment, playback device, music device, console, ipod""",
    "counter, kitchen cabinet, table": """coffee maker, coffee machine, coffee pot, coffeemaker,
        espresso machine, toaster, blender, mixer, maker, brewer, grinder""",
    "lamp": "light switch, switch, wall switch, switch board, light switch board, bulb",
    "dresser, cabinet, desk, nightstand": "drawer",
    "wall": "outlet, socket, thermostat, towel rack, towel bar, towel holder, towel ring, hook",
}
# Parts of whatever was named last.
PARTS = listed(
    "button, lid, handle, knob, dial, lever, power, start, cycle, timer, setting, machine, "
    "play, enter, chain, page, mode, option, selection, temperature, nozzle, valve, unit, "
    "appliance, "
    "tank, reservoir, compartment, slot, cradle, base, armrest, number, time, process, pause, stop"
)
BODY = listed(
    "hand, arm, finger, face, teeth, tooth, "
    "mouth, hair, eye, body, head, ear, leg, feet, foot, lap, palm, thumb, toe, neck, chin, "
    "skin, tail, you"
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


def _whole(name: str) -> str:
    return name.removesuffix(" slices").removesuffix(" slice")


def same(one: str, other: str) -> bool:
    """Whether two names can mean one small thing: "tv remote" and "remote control" do."""
    ones, others = ([spelling(word) for word in _whole(name).split()] for name in (one, other))
    short, long = sorted(("".join(ones), "".join(others)), key=len)
    is_joined = short == long or (short in ("book", "phone", "brush") and long.endswith(short))
    return bool(ones and others) and (
        is_joined or ones[-1] == others[-1] or all(_REMOTE & set(each) for each in (ones, others))
    )
