"""Names and boxes from `vision_msgs`, which need not be installed."""

from collections.abc import Mapping
from typing import Any

from motion_synth_ros.ros import convert
from motion_synth_ros.ros.frames import Placement
from motion_synth_ros.scene.boxes import Box

_NONE_OF_8_BITS, _NONE_OF_16_BITS = 255, 65535  # the ids that LabelInfo keeps for "unlabelled"


def read_names(info: Any) -> dict[int, str]:
    """The table of a LabelInfo, without the id that stands for no label."""
    names = {entry.class_id: entry.class_name for entry in info.class_map}
    none = _NONE_OF_8_BITS if max(names, default=0) <= _NONE_OF_8_BITS else _NONE_OF_16_BITS
    return {label: name for label, name in names.items() if label != none}


def read_boxes(
    message: Any, placement: Placement, names: Mapping[int, str], threshold: float
) -> list[Box]:
    """The boxes of a Detection3DArray in the scene, each named by its likeliest class.

    A class that is a number is looked up in `names`. Scores under `threshold` do not count.
    """
    boxes = []
    for detection in message.detections:
        guesses = [result.hypothesis for result in detection.results]
        best = max(guesses, key=lambda guess: guess.score, default=None)
        if best is None or best.score < threshold:
            continue
        name, centre = best.class_id, detection.bbox.center
        boxes.append(
            Box(
                names.get(int(name), "") if name.isdecimal() else name,
                placement(convert.xyz(centre.position)),
                convert.xyz(detection.bbox.size),
                placement.rotation @ convert.rotations([centre.orientation])[0],
            )
        )
    return boxes
