"""One label for each point, in a file of its own."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from motion_synth_ros.arrays import Array
from motion_synth_ros.errors import BadFile
from motion_synth_ros.scene.readers.arrays import REMEDY
from motion_synth_ros.scene.readers.opening import open_text, reading
from motion_synth_ros.scene.readers.rows import Dialect, check_cells, is_row

BINARY_SUFFIXES = (".npy", ".label")


def read_point_labels(path: Path, count: int) -> tuple[Array, Array | None]:
    """Return the labels (count,), as ids or names, and the instance ids if the file has them."""
    instances = None
    if path.suffix.lower() == ".npy":
        with reading(path, "NumPy file", REMEDY):
            labels = np.array(np.load(path, mmap_mode="r", allow_pickle=False))
        if labels.shape == (count, 2):
            labels, instances = labels.T
    elif path.suffix.lower() == ".label":  # SemanticKITTI's: the instance is the upper half
        with reading(path, "SemanticKITTI label file"):
            labels, instances = np.fromfile(path, "<u2").reshape(-1, 2).T
    else:
        with reading(path, "text file in UTF-8"), open_text(path) as file:
            rows = []
            for number, line in enumerate(file, 1):
                if is_row(line):
                    rows.append(line.strip().strip('",;'))
                    if "#" in line:
                        check_cells(path, number, rows[-1:])
        names, index = np.unique(rows[len(rows) == count + 1 :], return_inverse=True)  # a header
        try:
            labels = names.astype(float)[index]
        except ValueError:
            check_not_mixed(path, names.tolist(), index)
            labels = names[index]
    if labels.size != count:
        raise BadFile(f"{path} has {labels.size:,} labels for {count:,} points; give one for each.")
    return labels.ravel(), instances


def check_not_mixed(path: Path, names: Sequence[str], index: Array) -> None:
    """Refuse labels `names[index]` that are mostly ids: one word would turn them all into names."""
    is_id = np.array([Dialect().number(name) is not None for name in names])
    strays = [name for name, is_number in zip(names, is_id) if name and not is_number]
    if strays and is_id[index].mean() > 0.5 and is_id.sum() >= len(strays):
        raise BadFile(
            f"{path} has the label {strays[0]!r:.40} among ids; give every point an id, or every "
            "point a name."
        )
