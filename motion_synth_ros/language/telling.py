"""Says in words what a step does."""

import math

from motion_synth_ros.language.steps import Step

_PREPOSITIONS = {
    "go": "go to",
    "sit": "sit on",
    "lie": "lie on",
    "reach": "touch",
    "wave": "wave at",
    "point": "point at",
    "look": "look at",
    "lean": "lean on",
    "turn": "face",
}


def tell(step: Step, name: str = "") -> str:
    """A step in a few words. `name` is that of the object that was chosen for it."""
    name = name or step.target
    where = f"the {name}" if name else "({:.2f}, {:.2f})".format(*step.point) if step.point else ""
    if step.side and where:
        where = f"the {step.side} side of {where}"
    if step.height and where:
        where = f"the {'top' if step.height == 'high' else 'bottom'} of {where}"
    words = [_deed(step, where)]
    if step.hand and step.action != "wait":
        words.append("with both hands" if step.hand == "both" else f"with the {step.hand} hand")
    if step.speed:
        words.append(f"at {step.speed:g} m/s")
    if step.seconds:
        words.append(f"for {step.seconds:g} s")
    return " ".join(words)


def _deed(step: Step, where: str) -> str:
    if step.offset:
        ahead, left = step.offset
        ways = [f"{abs(ahead):g} m {'forward' if ahead > 0 else 'back'}"] * bool(ahead)
        ways += [f"{abs(left):g} m to the {'left' if left > 0 else 'right'}"] * bool(left)
        return f"go {'up to ' * (step.relation == 'within')}{' and '.join(ways)}"
    if step.angle:
        side = "left" if step.angle > 0 else "right"
        return f"turn {math.degrees(abs(step.angle)):.0f} degrees {side}"
    if step.action == "use":
        part = f"to the {step.part}" if step.part else "before the chest"
        return f"hold {step.item or 'something'} {part}"
    if step.carry:
        return f"take {step.item} from {where}" if step.item else f"pick up {where}"
    if step.release:
        return f"put {step.item or 'it'} on {where}"
    if step.action == "reach" and step.item:
        return f"touch {where} for {step.item}"
    if step.relation == "up":
        return "sit up"
    if where and step.action in _PREPOSITIONS:
        return f"{_PREPOSITIONS[step.action]} {where}"
    if step.action == "look":
        return f"look {step.side or {'high': 'up', 'low': 'down', None: 'around'}[step.height]}"
    return "stand up" if step.action == "stand" else step.action
