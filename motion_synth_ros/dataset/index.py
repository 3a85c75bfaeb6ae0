"""A data set's Parquet tables."""

from collections.abc import Sequence

import pyarrow as pa
import pyarrow.parquet as pq

from motion_synth_ros.dataset.jobs import Row
from motion_synth_ros.dataset.store import FORMAT_VERSION, TABLES, Store, motion_file
from motion_synth_ros.files import replacing

_TEXT, _WHOLE, _REAL = pa.string(), pa.int64(), pa.float64()
_WHERE = {"motion": _WHOLE, "file": _TEXT, "scene": _TEXT, "room": _TEXT, "split": _TEXT}
_MOTIONS = {
    **_WHERE,
    "sentence": _TEXT,
    "actions": pa.list_(_TEXT),
    "frames": _WHOLE,
    "seconds": _REAL,
    "betas": pa.list_(_REAL),
    "stature": _REAL,
    "start": pa.list_(_REAL),
    "seed": _WHOLE,
}
_SEGMENTS = {
    **_WHERE,
    "first": _WHOLE,
    "end": _WHOLE,
    "action": _TEXT,
    "sentence": _TEXT,
    "object": _WHOLE,
    "label": _TEXT,
    "instance": _WHOLE,
}
_FAILURES = {
    "motion": _WHOLE,
    "attempt": _WHOLE,
    **dict.fromkeys(("scene", "sentence", "code", "cause"), _TEXT),
}


def write_tables(store: Store, records: Sequence[Row], failures: Sequence[Row]) -> None:
    """Write a row for each motion, for each of its segments, and for each failure."""
    motions: list[Row] = [record | {"file": motion_file(record["motion"])} for record in records]
    segments = [
        {key: motion[key] for key in _WHERE} | segment
        for motion in motions
        for segment in motion["segments"]
    ]
    tables = (_MOTIONS, motions), (_SEGMENTS, segments), (_FAILURES, failures)
    for name, (columns, rows) in zip(TABLES, tables):
        schema = pa.schema(columns, {"format_version": str(FORMAT_VERSION)})
        with replacing(store.folder / name) as file:
            pq.write_table(pa.Table.from_pylist(rows, schema), file)
