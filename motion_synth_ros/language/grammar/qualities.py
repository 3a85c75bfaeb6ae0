"""The words before a noun, and the names of colours."""

import colorsys

from motion_synth_ros.scene.labels import nouns as group

# Hues in degrees. They overlap, since people disagree at the borders.
_HUES = {
    "red": (-20, 15),
    "orange": (12, 45),
    "yellow": (40, 70),
    "green": (65, 175),
    "blue": (170, 260),
    "purple": (255, 320),
    "pink": (300, 365),
}
_SHADES = {
    "grey": "gray silver charcoal",
    "beige": "tan cream ivory khaki",
    "red": "maroon burgundy crimson",
    "blue": "navy teal turquoise cyan",
    "purple": "violet lilac magenta",
    "yellow": "gold golden",
    "brown": "bronze copper",
    "green": "olive lime",
}
COLOURS = {name: name for name in (*_HUES, "black", "white", "grey", "brown", "beige")}
COLOURS |= {shade: name for name, shades in _SHADES.items() for shade in shades.split()}

NEAREST = group("nearest closest near nearby nearer closer close adjacent")
FARTHEST = group("farthest furthest far farther further distant")
OTHER = group("other another different next new opposite")
SAME = group("same original previous")
SIDES = {"left": 1, "leftmost": 1, "right": -1, "rightmost": -1}
MIDDLE = group("middle center centre central")
ORDINALS = {"first": 0, "second": 1, "third": 2, "fourth": 3, "fifth": 4, "sixth": 5, "last": -1}
# Which way each word wants the measure: floor area, height, length, or the colour's lightness.
SIZES = dict.fromkeys(group("big bigger biggest large larger largest huge"), ("area", 1))
SIZES |= dict.fromkeys(group("small smaller smallest little tiny mini"), ("area", -1))
SIZES |= dict.fromkeys(group("tall taller tallest high higher highest upper top"), ("height", 1))
SIZES |= dict.fromkeys(group("short shorter shortest low lower lowest bottom"), ("height", -1))
SIZES |= dict.fromkeys(group("long longer longest wide wider widest"), ("length", 1))
TONES = {"dark": -1, "darker": -1, "darkest": -1, "light": 1, "lighter": 1, "pale": 1, "bright": 1}
# Any object is as good as another for these.
IDLE = group(
    "comfy comfortable cozy cosy nice favorite favourite own good soft lovely usual preferred free "
    "empty available vacant desired correct proper appropriate most very colored coloured whole "
    "dirty clean fresh best suitable personal main regular hand entire necessary needed required "
    "chosen selected designated particular specific relevant respective normal standard "
    "ordinary extra additional enough various several many interesting fun funny fluffy"
)
# What a cloud does not tell.
UNSEEN = group(
    "wooden wood metal metallic steel stainless glass plastic leather marble granite stone oak "
    "fabric velvet wicker ceramic chrome brass tile tiled round square rectangular rectangle oval "
    "circular curved narrow thin flat shaped l old antique modern fancy striped patterned plaid "
    "shiny clear open closed broken padded cushioned topped stuffed double single twin electric "
    "folding rolling standing hanging front back rear corner inner outer three four six two "
    "legged tiered drawer hot cold warm cool heated cooked chilled cooled sliced cut washed rinsed "
    "cleaned wet dry full filled microwaved warmed frozen used rounded lit only "
    "upholstered painted checkered octagonal triangular skinny thick flowered floral mirrored "
    "one five seven eight nine ten circle oblong half semi slim squat curvy angled extended raised "
    "overhead built barred slatted wire wired mesh framed carved tufted plush quilted spotted "
    "speckled print textured glossy polished stained mahogany pine walnut cherry bamboo porcelain "
    "aluminum cardboard laminate display decorative accent preparation prep serving utility "
    "storage "
    "automatic electronic digital portable flatscreen smart vintage rustic ornate plain simple "
    "sturdy heavy soapy soiled boiling boiled chopped diced toasted baked raw ripe powdered "
    "instant filtered purified bottled canned remaining"
)
CHOOSING = NEAREST | FARTHEST | OTHER | MIDDLE | {*SIDES, *ORDINALS}
ALL = CHOOSING | SAME | IDLE | UNSEEN | {*COLOURS, *SIZES, *TONES}


def colour_names(rgb: tuple[float, float, float]) -> list[str]:
    """What people may call a colour, the likeliest first."""
    hue, saturation, value = colorsys.rgb_to_hsv(*rgb)
    hue *= 360
    is_warm, is_tinted = 10 <= hue <= 55, saturation >= 0.2 and value >= 0.15
    fits = {
        "black": value < 0.2 or (value < 0.3 and saturation < 0.3),
        "white": value > 0.7 and saturation < 0.16,
        "grey": 0.2 <= value < 0.82 and saturation < 0.2,
        "beige": is_warm and 0.1 <= saturation < 0.45 and value > 0.55,
        "brown": is_warm and is_tinted and value < 0.75,
    }
    for name, (low, high) in _HUES.items():
        fits[name] = is_tinted and (hue - low) % 360 <= high - low
    for vivid in ("orange", "yellow"):
        fits[vivid] &= value > 0.6 and saturation > 0.4
    fits["pink"] &= value > 0.6 and (saturation < 0.6 or hue < 340)
    return [name for name, is_so in fits.items() if is_so]
