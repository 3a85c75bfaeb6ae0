"""Each action, judged from the finished motion's geometry."""

import numpy as np
import pytest
import trimesh
from acting import (
    deepest,
    flat,
    from_vertical,
    hall,
    hand_gap,
    middle_of,
    peak_acceleration,
    points_of,
    skin,
    slide,
)
from scipy.spatial import cKDTree

from motion_synth_ros import Body, Synthesizer
from motion_synth_ros.scene import furniture
from motion_synth_ros.scene.demo import SENTENCE, START
from motion_synth_ros.scene.shapes import placed

HERE = (2.0, 1.0, 0.0)


def seat_gap(motion, frame, height):
    vertices, pelvis = skin(motion, frame), motion.joints[frame, 0]
    return vertices[np.linalg.norm(vertices - pelvis, axis=1) < 0.14, 2].min() - height


def test_the_demo_is_done_in_order_and_clear_of_the_flat():
    motion, scene = flat().synthesize(SENTENCE, start=START), flat().scene
    done = [action for action, _, _ in motion.segments() if action in ("sit", "reach", "lie")]
    assert done == ["sit", "reach", "lie"]
    sitting, lying = (motion.joints[middle_of(motion, action)] for action in ("sit", "lie"))
    assert from_vertical(sitting[12] - sitting[0]) < 45 < from_vertical(sitting[1] - sitting[4])
    assert from_vertical(lying[12] - lying[0]) > 70
    assert hand_gap(motion, middle_of(motion, "reach"), points_of(flat(), "shelf"), 1) < 0.025
    soft = ("floor", "sofa", "bed", "pillow")
    hard = np.concatenate([obj.points for obj in scene.objects if obj.label not in soft])
    assert deepest(motion, hard) < 0.02
    assert deepest(motion, np.r_[points_of(flat(), "sofa"), points_of(flat(), "bed")]) < 0.06
    assert slide(motion)[motion.actions[1:] == "walk"].mean() < 2
    assert peak_acceleration(motion) < 100


@pytest.mark.parametrize("height", [0.22, 0.35, 0.48, 0.62, 0.8])
def test_any_height_is_sat_on_and_left(height):
    synthesizer = hall(("bench", furniture.cabinet(0.5, 1.0, height)))
    motion = synthesizer.synthesize("sit on the bench, then stand up", start=HERE)
    assert -0.04 < seat_gap(motion, middle_of(motion, "sit"), height) < 0.01
    assert motion.joints[-1, 0, 2] > 0.88


@pytest.mark.parametrize("yaw", [0.0, 2.0, 4.0])
def test_a_sitter_faces_away_from_the_backrest(yaw):
    synthesizer = hall(("chair", placed(furniture.chair(), 0, 0, yaw)))
    joints = synthesizer.synthesize("sit on the chair", start=HERE).joints[-1]
    x, y, _ = joints[1] - joints[2]
    assert abs(np.degrees(np.angle(np.exp(1j * (np.arctan2(-x, y) - yaw))))) < 3


def test_at_a_table_the_knees_go_under_it_and_the_hands_on_it():
    synthesizer = hall(
        ("chair", furniture.chair()), ("table", placed(furniture.table(), 0.8, 0, 0))
    )
    motion = synthesizer.synthesize("sit at the table, then go to 2, 2", start=(-2, 1, 0))
    frame, table = middle_of(motion, "sit"), points_of(synthesizer, "table")
    assert max(hand_gap(motion, frame, table, side) for side in (0, 1)) < 0.04
    assert np.linalg.norm(table[:, :2] - motion.joints[frame, 4, :2], axis=1).min() < 0.06
    assert deepest(motion, table) < 0.02


@pytest.mark.parametrize(
    ("text", "sides", "heights"),
    [
        ("touch the bottom shelf with the left hand", [0], (0.0, 0.7)),
        ("touch the shelf with both hands", [0, 1], (0.7, 1.5)),
        ("touch the top shelf with the right hand", [1], (1.5, 2.0)),
    ],
)
def test_either_hand_or_both_reach_low_and_high(text, sides, heights):
    motion = flat().synthesize(text, start=START)
    frame, shelf = middle_of(motion, "reach"), points_of(flat(), "shelf")
    for side in sides:
        assert hand_gap(motion, frame, shelf, side) < 0.03
        assert heights[0] < motion.joints[frame, 22 + side, 2] < heights[1]


def test_what_is_near_a_seat_is_reached_without_getting_up():
    synthesizer = hall(
        ("chair", furniture.chair()),
        ("nightstand", placed(furniture.cabinet(0.4, 0.4, 0.6), 0.5, -0.55, 0)),
    )
    motion = synthesizer.synthesize("touch the nightstand", start=HERE, begin="sit on the chair")
    assert np.ptp(motion.joints[:, 0], axis=0).max() < 0.02
    assert (
        hand_gap(motion, middle_of(motion, "reach"), points_of(synthesizer, "nightstand"), 1) < 0.03
    )


def test_the_floor_is_sat_on_lain_on_and_touched():
    text = "sit on the floor, lie on the floor, stand up, touch the floor"
    motion = hall().synthesize(text, start=(0, 0, 0))
    assert abs(seat_gap(motion, middle_of(motion, "sit"), 0.0)) < 0.03
    assert motion.joints[middle_of(motion, "lie"), [0, 15], 2].max() < 0.2
    assert motion.joints[middle_of(motion, "reach"), 23, 2] < 0.13
    assert min(skin(motion, frame)[:, 2].min() for frame in range(0, len(motion), 3)) > -0.04


def test_a_long_sofa_is_lain_on():
    motion = hall(("sofa", furniture.sofa(2.4))).synthesize("lie on the sofa, get up", start=HERE)
    lying = motion.joints[middle_of(motion, "lie")]
    assert from_vertical(lying[12] - lying[0]) > 70 and lying[0, 2] > 0.45


def test_walls_that_are_one_object_are_leant_on_from_inside():
    floor, *walls = furniture.room((-3, 3), (-3, 3))
    ring = np.concatenate([points for _, points in walls])
    synthesizer = Synthesizer(furniture.assemble([floor, ("wall", ring)]))
    motion = synthesizer.synthesize("lean against the wall", start=HERE)
    assert min(hand_gap(motion, middle_of(motion, "lean"), ring, side) for side in (0, 1)) < 0.04


def test_gestures():
    synthesizer = hall(("lamp", placed(furniture.floor_lamp(), -3, 2, 0)))
    motion = synthesizer.synthesize("wave, stretch, point at the lamp, turn around", start=HERE)
    waving = motion.joints[motion.actions == "wave"]
    assert (waving[:, 21, 2] > waving[:, 17, 2]).all() and np.ptp(waving[:, 21, 1]) > 0.12
    assert motion.joints[middle_of(motion, "stretch"), 20:22, 2].min() > 1.75
    pointing = motion.joints[middle_of(motion, "point")]
    arm, lamp = (pointing[21] - pointing[17])[:2], np.array([-3, 2]) - pointing[17, :2]
    assert arm @ lamp / np.linalg.norm(arm) / np.linalg.norm(lamp) > 0.99
    assert (pointing[1] - pointing[2]) @ (motion.joints[-1, 1] - motion.joints[-1, 2]) < -0.04


def test_waiting_is_neither_frozen_nor_restless():
    motion = hall().synthesize("wait for 10 seconds", start=HERE)
    assert 10 <= motion.seconds < 11
    assert 0.01 < np.ptp(motion.joints[:, 15], axis=0).max() < 0.1
    assert np.ptp(motion.joints[30:, 10:12], axis=0).max() < 0.002


def test_a_thing_is_held_from_taking_it_to_putting_it_down():
    motion = flat().synthesize("take a book from the shelf, wave, put it on the table", start=START)
    changes = np.flatnonzero(np.diff(motion.holding))
    assert motion.actions[changes].tolist() == ["reach", "reach"]
    waving = middle_of(motion, "wave")
    assert motion.holding[waving] == 2 and motion.joints[waving, 20, 2] > 1.3  # the free hand


@pytest.mark.parametrize("betas", [[3], [-3], [0, 3, -3], [-1, -3, 3, 3]])
def test_other_shapes_meet_their_contacts(betas):
    betas = np.pad(betas, (0, 10 - len(betas)))
    synthesizer = hall(
        ("bench", furniture.cabinet(0.5, 1.0, 0.45)),
        ("fridge", placed(furniture.fridge(), -3, 2, 0)),
    )
    motion = synthesizer.synthesize("sit on the bench, open the fridge", start=HERE, betas=betas)
    assert -0.04 < seat_gap(motion, middle_of(motion, "sit"), 0.45) < 0.01
    frame, fridge = middle_of(motion, "reach"), points_of(synthesizer, "fridge")
    assert min(hand_gap(motion, frame, fridge, side) for side in (0, 1)) < 0.025
    walking = np.flatnonzero(motion.actions == "walk")[::5]
    assert max(abs(skin(motion, frame)[:, 2].min()) for frame in walking) < 0.025


@pytest.mark.parametrize("betas", [[3], [0, 0, -3]])
def test_hands_stay_out_of_the_hips_on_the_way_into_bed(betas):
    body, betas = Body.default(), np.pad(betas, (0, 10 - len(betas)))
    motion = flat().synthesize("lie on the bed", start=START, betas=betas, seed=1)
    armless = body.faces[body.face_parts < 16]
    for frame in np.flatnonzero(motion.actions == "transition")[::4]:
        vertices = skin(motion, frame)
        mesh = trimesh.Trimesh(vertices, armless, process=False)
        hands = vertices[body.vertex_parts >= 20]
        gap, face = cKDTree(mesh.triangles_center).query(hands)
        depth = ((mesh.triangles_center[face] - hands) * mesh.face_normals[face]).sum(1)
        assert depth[gap < 0.06].max(initial=0) < 0.025, frame
