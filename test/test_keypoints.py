import json

import numpy as np
import pytest

from motion_synth_ros.body.skeleton import Joint
from motion_synth_ros.errors import BadFile, BadKeypoints
from motion_synth_ros.goals.keypoints import Keypoints, load_keypoints, save_keypoints

JOINTS = (Joint.PELVIS, Joint.LEFT_ANKLE, Joint.RIGHT_ANKLE)
PLACES = [[500_000.123456, 2, 0.55], [500_000.5, 2.1, 0.08], [500_000.5, 1.9, 0.08]]
ENTRY = {"action": "Sit", "joints": dict(zip(["Pelvis", "left ankle", "RIGHT_ANKLE"], PLACES))}
TEXT = json.dumps({"format_version": 1, "keypoints": [ENTRY]})


def test_a_file_gives_back_what_was_saved(tmp_path):
    saved = [
        Keypoints(JOINTS, np.array(PLACES), "sit"),
        Keypoints((Joint.HEAD, *JOINTS), np.arange(12).reshape(4, 3) / 7),
    ]
    save_keypoints(tmp_path / "k.json", saved)
    for before, after in zip(saved, load_keypoints(tmp_path / "k.json"), strict=True):
        assert (after.joints, after.action) == (before.joints, before.action)
        assert np.array_equal(after.positions, before.positions)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_names_are_read_in_any_case_and_files_in_any_unicode_encoding(tmp_path, encoding):
    (tmp_path / "k.json").write_text(TEXT, encoding)
    (keypoints,) = load_keypoints(tmp_path / "k.json")
    assert (keypoints.joints, keypoints.action) == (JOINTS, "sit")
    assert keypoints.positions.tolist() == PLACES


@pytest.mark.parametrize(
    ("joints", "places", "action", "cause"),
    [
        (JOINTS[:2], PLACES[:2], "", "3 or 4"),
        (range(5), np.zeros((5, 3)), "", "3 or 4"),
        ((0, 7, 7), PLACES, "", "different"),
        ((0, 7, 24), PLACES, "", "no joint 24"),
        ((0, 7, "tail"), PLACES, "", "no joint 'tail'"),
        (JOINTS, PLACES[:2], "", "x, y and z"),
        (JOINTS, [*PLACES[:2], [1, 2]], "", "x, y and z"),
        (JOINTS, [*PLACES[:2], [1, 2, np.nan]], "", "finite"),
        (JOINTS, [*PLACES[:2], [1, 2, None]], "", "finite"),
        (JOINTS, PLACES, "fly", "cannot 'fly'"),
    ],
)
def test_bad_keypoints_are_refused_with_the_cause(joints, places, action, cause):
    with pytest.raises(BadKeypoints, match=cause):
        Keypoints(joints, places, action)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (TEXT[:-9], "Cannot read"),
        ("[" * 100_000, "Cannot read"),
        (TEXT + " " * 1_000_000, "bytes"),
        (TEXT.replace('version": 1', 'version": 2'), "must be the number 1"),
        (TEXT.replace('"action"', '"acton"'), "unknown key 'acton'"),
        (TEXT.replace("RIGHT_ANKLE", "Pelvis"), "twice"),
        ('{"keypoints": []}', "no keypoints"),
        ('{"keypoints": [{"joints": [1, 2]}]}', "no joints"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_files_are_refused_with_the_cause(tmp_path, text, cause):
    (tmp_path / "k.json").write_text(text)
    with pytest.raises(BadFile, match=cause):
        load_keypoints(tmp_path / "k.json")


def test_a_refusal_says_which_entry_is_wrong(tmp_path):
    (tmp_path / "k.json").write_text(json.dumps({"keypoints": [ENTRY, {"joints": {}}]}))
    with pytest.raises(BadKeypoints, match="entry 2"):
        load_keypoints(tmp_path / "k.json")
