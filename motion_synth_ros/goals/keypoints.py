"""Action keypoints: where three or four joints are while an action holds, and their file."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.body.skeleton import Joint
from motion_synth_ros.errors import BadFile, BadKeypoints
from motion_synth_ros.files import replacing

ACTIONS = ("go", "sit", "lie", "reach")
FORMAT_VERSION = 1
MOST_BYTES = 1_000_000  # of a file; two hundred actions take a twentieth of this
_FARTHEST = 1e8  # metres from the origin; past any map projection
_SHAPE = '{"format_version": 1, "keypoints": [{"joints": {"pelvis": [x, y, z], ...}}]}'


@dataclass(frozen=True)
class Keypoints:
    """The joints of one action and their places in the scene. Bad values raise BadKeypoints."""

    joints: tuple[Joint, ...]  # names and numbers are taken too
    positions: Array  # (len(joints), 3), metres
    action: str = ""  # go, sit, lie or reach; empty: told from the joints

    def __post_init__(self) -> None:
        joints = tuple(map(_joint, self.joints))
        if len(joints) not in (3, 4) or len(set(joints)) < len(joints):
            given = ", ".join(joint.name.lower() for joint in joints[:8]) or "none"
            raise BadKeypoints(f"Keypoints need 3 or 4 different joints; these have: {given}.")
        if self.action not in ("", *ACTIONS):
            raise BadKeypoints(
                f"Keypoints cannot {self.action!r}; use {', '.join(ACTIONS)}, or name no action."
            )
        object.__setattr__(self, "joints", joints)
        object.__setattr__(self, "positions", _positions(self.positions, len(joints)))


def load_keypoints(path: str | Path) -> list[Keypoints]:
    """Read the keypoints of each action in a JSON file, in order."""
    try:
        with Path(path).open("rb") as file:
            data = file.read(MOST_BYTES + 1)
        if len(data) > MOST_BYTES:
            raise ValueError(f"it is over {MOST_BYTES} bytes")
        content = _only(json.loads(data, object_pairs_hook=_once), "format_version", "keypoints")
        if content.get("format_version", FORMAT_VERSION) != FORMAT_VERSION:
            raise ValueError(f"format_version must be the number {FORMAT_VERSION}")
        if not isinstance(content.get("keypoints"), list) or not content["keypoints"]:
            raise ValueError("it lists no keypoints")
        entries = [_only(entry, "action", "joints") for entry in content["keypoints"]]
        if not all(isinstance(entry.get("joints"), dict) for entry in entries):
            raise ValueError("an entry has no joints by name")
    except OSError as error:
        raise BadFile(f"Cannot read {path} ({error.strerror}); check the path.") from error
    except (ValueError, RecursionError) as error:
        raise BadFile(f"Cannot read {path} ({error}); write it as {_SHAPE}.") from error
    return [_from_entry(entry, f"{path}, entry {n}") for n, entry in enumerate(entries, 1)]


def save_keypoints(path: str | Path, keypoints: Sequence[Keypoints]) -> None:
    """Write a file that `load_keypoints` reads, one action a line."""
    lines = ",\n".join(f"  {json.dumps(to_entry(each))}" for each in keypoints)
    with replacing(path) as file:
        file.write(f'{{"format_version": {FORMAT_VERSION}, "keypoints": [\n{lines}\n]}}\n'.encode())


def to_entry(keypoints: Keypoints) -> dict[str, Any]:
    """One action's keypoints as they stand in a file."""
    names = (joint.name.lower() for joint in keypoints.joints)
    return {"action": keypoints.action, "joints": dict(zip(names, keypoints.positions.tolist()))}


def _from_entry(entry: dict[str, Any], where: str) -> Keypoints:
    joints, action = entry["joints"], entry.get("action")
    places: Any = list(joints.values())
    try:
        return Keypoints(tuple(joints), places, "" if action is None else str(action).lower())
    except BadKeypoints as error:
        raise BadKeypoints(f"{where}: {error}") from error


def _joint(value: Any) -> Joint:
    try:
        if isinstance(value, str):
            return Joint["_".join(value.upper().replace("-", " ").split())]
        return Joint(value)
    except (KeyError, ValueError):
        known = ", ".join(joint.name.lower() for joint in Joint)
        raise BadKeypoints(f"There is no joint {value!r}; choose from: {known}.") from None


def _positions(values: Any, count: int) -> Array:
    advice = f"Each of the {count} keypoints needs x, y and z as finite numbers, in metres."
    try:
        positions = np.array(values)
    except ValueError:  # rows of different lengths
        raise BadKeypoints(advice) from None
    numbers = positions.dtype.kind in "iuf" and positions.shape == (count, 3)
    if not numbers or not (np.abs(positions) < _FARTHEST).all():
        raise BadKeypoints(advice)
    return positions.astype(float)


def _once(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """JSON would keep only the last of two equal keys, and so lose a joint in silence."""
    if len(dict(pairs)) < len(pairs):
        raise ValueError("a key appears twice")
    return dict(pairs)


def _only(value: Any, *keys: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise ValueError(f"expected an object with {' and '.join(keys)}")
    if unknown := sorted(set(value) - set(keys)):
        raise ValueError(f"unknown key {unknown[0]!r}")
    return value
