"""SAMP's tables, on the demo's own furniture."""

import numpy as np
import pytest
import trimesh
from acting import flat, points_of

from motion_synth_ros.evaluation.arrivals import arrival_table, planner_table
from motion_synth_ros.evaluation.variety import variety_table
from motion_synth_ros.scene.demo import START
from motion_synth_ros.training.furniture import Model
from motion_synth_ros.training.mocap import Clip


@pytest.fixture(scope="module")
def armchair(tmp_path_factory):
    path = tmp_path_factory.mktemp("furniture") / "armchair" / "demo.ply"
    path.parent.mkdir()
    trimesh.PointCloud(points_of(flat(), "armchair")).export(path)
    return Model(path)


def test_arrivals_are_measured_before_and_after_the_clean_up(armchair):
    _, header, rows = arrival_table([armchair])
    table = {row[0]: dict(zip(header, row)) for row in rows}
    for column in ("MotionNet alone", "reactive", "planned"):
        assert table["sit: done, %"][column] == 100 and 3 < table["sit: seconds"][column] < 14
    assert table["sit goal, cm"]["MotionNet alone"] > table["sit goal, cm"]["planned"]


def test_a_straight_line_goes_through_more_than_the_planners_path():
    straight, planned, cleaned = (row[1] for row in planner_table(routes=2)[2])
    assert straight > 2 + planned and cleaned == 0


def test_variety_is_compared_with_the_clips_that_show_the_action():
    plan = flat().plan("go to the bed", start=START)
    frames = plan.itinerary.director.poser.person.frames(
        flat().synthesize("go to the bed", start=START)
    )
    rows = {row[0]: row for row in variety_table([Clip("a", "b", "walk", True, frames)], [], 1)[2]}
    assert 70 < rows["walk"][3] < 140 and np.isfinite(rows["walk"][4])
    assert rows["run"][1] == rows["sit"][1] == "no frames"
