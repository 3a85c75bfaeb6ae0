import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import time
from collections import Counter
from contextlib import nullcontext, suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from scipy.spatial import cKDTree

pq = pytest.importorskip("pyarrow.parquet")

from motion_synth_ros import Body, Scene  # noqa: E402
from motion_synth_ros.cli import main  # noqa: E402
from motion_synth_ros.dataset.generation import generate  # noqa: E402
from motion_synth_ros.dataset.jobs import Dealer  # noqa: E402
from motion_synth_ros.dataset.maker import Outcome, make  # noqa: E402
from motion_synth_ros.dataset.recipe import Recipe  # noqa: E402
from motion_synth_ros.dataset.rooms import Source, find_scenes, with_splits  # noqa: E402
from motion_synth_ros.dataset.store import Store  # noqa: E402
from motion_synth_ros.errors import BadRequest  # noqa: E402
from motion_synth_ros.motion.motion import Motion  # noqa: E402
from motion_synth_ros.scene import furniture  # noqa: E402
from motion_synth_ros.scene.shapes import placed  # noqa: E402

PAGE = (Path(__file__).parents[1] / "docs/generate.md").read_text()
COUNT = 6
ODD = "[red] $(den) {0} é"
USUAL = Recipe(splits=(80.0, 10.0, 10.0))


def in_process(jobs, body, pack):
    """Workers with no Ray, who take the jobs in the opposite order."""
    for job in reversed(jobs):
        yield job, make(job, body.identity, lambda job=job: (pack(job.source), body))


def run(scenes, out, count=COUNT, recipe=USUAL, workers=in_process):
    store, body = Store(out, count), Body.default()
    return generate(find_scenes(scenes), Scene.load, store, recipe, body, nullcontext(workers))


def files(folder):
    return {str(p.relative_to(folder)): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def rows(folder, table):
    return pq.read_table(folder / f"{table}.parquet").to_pylist()


@pytest.fixture(scope="module")
def scenes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("generate") / "scenes"
    for name, width in ("lounge", 5.0), (f"upstairs/{ODD}", 4.5):
        parts = [
            ("Sofa_01", placed(furniture.sofa(), 2.0, 4.5, -np.pi / 2)),
            ("table", placed(furniture.table(), width - 0.7, 1.2)),
            ("counter", placed(furniture.cabinet(0.6, 1.3, 0.9), 1.2, 0.33, np.pi / 2)),
        ]
        furniture.assemble(furniture.room((0, width), (0, 5)) + parts).save(folder / f"{name}.ply")
    return folder


@pytest.fixture(scope="module")
def made(scenes):
    run(scenes, scenes.parent / "made")
    return scenes.parent / "made"


@pytest.fixture
def copy(made, tmp_path):
    return Path(shutil.copytree(made, tmp_path / "data"))


def test_the_tables_tell_what_the_motions_do(scenes, made):
    index, segments, body = rows(made, "index"), rows(made, "segments"), Body.default()
    assert [row["motion"] for row in index] == list(range(COUNT))
    assert {(row["scene"], row["split"] == "train") for row in index} in (
        {("lounge.ply", first), (f"upstairs/{ODD}.ply", not first)} for first in (True, False)
    )
    assert len({tuple(row["betas"]) for row in index}) == COUNT
    touches = 0
    for row in index:
        motion, scene = Motion.load(made / row["file"]), Scene.load(scenes / row["scene"])
        arrays, own = np.load(made / row["file"]), [s for s in segments if s["file"] == row["file"]]
        assert motion.betas.tolist() == row["betas"] and np.abs(motion.betas).max() <= 1.5
        assert [s["first"] for s in own] + [len(motion)] == [0] + [s["end"] for s in own]
        feet = motion.joints[:, [7, 8, 10, 11]]
        speeds = np.linalg.norm(np.gradient(feet, axis=0), axis=-1) * 30
        assert np.percentile(speeds[arrays["foot_contacts"]], 95) < 0.3
        assert arrays["foot_contacts"].mean() > 0.3 and not arrays["contacts"][0].any()
        for segment in (s for s in own if s["action"] in ("sit", "lie", "reach", "lean")):
            span = np.arange(segment["first"], segment["end"])
            frame = span[motion.actions[span] == segment["action"]][-1]
            target = cKDTree(scene.points[scene.instances == segment["instance"]])
            skin = body.vertices(motion.poses[frame], motion.trans[frame], motion.betas)
            gaps = target.query(skin)[0]
            nearest = np.array([gaps[body.vertex_parts == j].min(initial=9) for j in range(24)])
            touching = arrays["contacts"][frame]
            assert nearest.min() < 0.03 and touching[nearest < 0.01].all()
            assert touching.any() and not touching[nearest > 0.2].any()
            assert segment["label"].lower().removesuffix("_01") in segment["sentence"]
            touches += 1
    assert touches >= 4


def test_only_missing_and_damaged_motions_are_made_again(scenes, made, copy):
    (copy / "motions/000001.npz").rename(copy / "motions/.000001.npz.77.partial")
    os.truncate(copy / "motions/000004.npz", 5000)
    (copy / "index.parquet").unlink()
    assert run(scenes, copy).kept == COUNT - 2 and files(copy) == files(made)


def test_another_folder_is_refused_and_left_as_it_is(scenes, made, copy, tmp_path):
    changed = Path(shutil.copytree(scenes, tmp_path / "scenes"))
    table = changed / "lounge.labels.json"
    table.write_text(table.read_text().replace("counter", "desk"))
    for cause, arguments in {
        "seed: 0, now 1": (scenes, copy, COUNT, replace(USUAL, seed=1)),
        "'lounge.ply' has changed": (changed, copy),
        "count of 6 or more": (scenes, copy, 5),
        "holds 'lounge.labels.json'": (scenes, changed),
    }.items():
        with pytest.raises(BadRequest, match=cause):
            run(*arguments)
    with Store(copy, COUNT).opened({}), pytest.raises(BadRequest, match="Another run"):
        run(scenes, copy)
    assert files(copy) == files(made)
    shutil.copy(copy / "motions/000000.npz", copy / "motions/000002.npz")
    with pytest.raises(BadRequest, match="not this data set's motion 2"):
        run(scenes, copy)
    (copy / "motions/notes.txt").write_text("mine")
    with pytest.raises(BadRequest, match="holds 'motions/notes"):
        run(scenes, copy)


def test_failures_are_recorded_and_the_count_is_reached_elsewhere(scenes, tmp_path):
    folder = tmp_path / "scenes"
    lump = placed(furniture.cabinet(0.6, 0.6, 1.05), 0.4, 0.4)  # labelled wrongly
    furniture.assemble([*furniture.room((0, 4), (0, 4)), ("sofa", lump)]).save(folder / "a.ply")
    for name in ("lounge.ply", "lounge.labels.json"):
        shutil.copy(scenes / name, folder)
    (folder / "cut.ply").write_bytes((scenes / "lounge.ply").read_bytes()[:999])
    run(folder, tmp_path / "data", 1, Recipe(mix={"sit": 1}, length=(1, 1)))
    assert [row["scene"] for row in rows(tmp_path / "data", "index")] == ["lounge.ply"]
    cut, *failures = rows(tmp_path / "data", "failures")
    assert (cut["scene"], cut["motion"], cut["code"]) == ("cut.ply", None, "BAD_FILE")
    assert [(f["scene"], f["code"]) for f in failures[:4]] == [("a.ply", "NO_PLACE")] * 4
    assert "No sofa offers a place" in failures[0]["cause"]


def test_a_lost_job_is_left_for_the_next_run(scenes, made, copy):
    def dying(jobs, body, pack):
        return ((job, Outcome(None, [job.failure(0, "", "WORKER_LOST", "")], True)) for job in jobs)

    (copy / "motions/000003.npz").unlink()
    assert len(run(scenes, copy, workers=dying).records) == COUNT - 1
    assert [row["code"] for row in rows(copy, "failures")].count("WORKER_LOST") == 1
    run(scenes, copy)
    assert files(copy) == files(made)


def test_actions_and_shapes_follow_the_recipe():
    sources = [Source("hall", "1", ["go"]), Source("den", "2", ["go", "sit"])]
    dealer = Dealer(Recipe(mix={"sit": 3, "go": 1}, length=(2, 3), shapes=(0.5, 1)), sources)
    jobs = [dealer.job(number, 0, []) for number in range(1000)]
    drawn = Counter(action for job in jobs for action in job.actions)
    assert drawn["sit"] / drawn["go"] == pytest.approx(3, rel=0.15)
    assert {len(job.actions) for job in jobs} == {2, 3}
    assert {job.source.name for job in jobs if "sit" in job.actions} == {"den"}
    assert np.ptp([job.betas for job in jobs]) == pytest.approx(0.5, abs=0.01)
    with pytest.raises(BadRequest, match="furniture for lie"):
        Dealer(Recipe(mix={"lie": 1}), sources)


def test_no_room_is_in_two_splits():
    scans = [f"scans/scene{room:04}_0{scan}" for room in range(18) for scan in range(2)]
    names = {name: name for name in [*scans, "a.ply", "a.obj", "b.ply"]} | {"copy.ply": "b.ply"}
    sources = with_splits([Source(*each, []) for each in names.items()], (80, 10, 10))
    assert all(one.split == other.split for one, other in zip(sources[::2], sources[1::2]))
    assert Counter(source.split for source in sources) == {"train": 32, "val": 4, "test": 4}


def test_scenes_are_told_from_the_files_beside_them(tmp_path):
    wanted = ["a.ply", "b/c.PCD", "bag", "map.yaml", "scans/scene0000_00"]
    others = ["a.labels.txt", "a.boxes.csv", ".git/x.ply", "._a.ply", "map.pgm", "README.md"]
    others += ["bag/metadata.yaml", "bag/bag_0.mcap", "old/dataset.json", "old/motions/000000.npz"]
    others += ["scans/scene0000_00/scene0000_00_vh_clean_2.ply", "names.csv"]
    for name in [*others, "a.ply", "b/c.PCD", "map.yaml"]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("x")
    (tmp_path / "b/loop").symlink_to(tmp_path)
    assert list(find_scenes(tmp_path, [tmp_path / "names.csv"])) == wanted


@pytest.mark.parametrize(
    ("flag", "cause"),
    [
        ("--mix=dance", "no action 'dance'"),
        ("--mix=sit=nan", "shares of the mix"),
        ("--mix=sit=a", "sit=3"),
        ("--shapes=2,1", "lower limit first"),
        ("--length=0", "1 to 20"),
        ("--count=0", "count is 0"),
        ("--workers=0", "1 or more"),
        ("--boxes=boxes.json", "fit one scene"),
    ],
)
def test_bad_flags_are_refused_in_a_line(scenes, tmp_path, capsys, flag, cause):
    assert main(["generate", str(scenes), "-o", str(tmp_path / "data"), flag]) == 1
    assert cause in capsys.readouterr().err and not (tmp_path / "data").exists()


def test_a_missing_extra_is_named(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "ray", None)
    assert main(["generate", "demo", "-o", "data"]) == 1
    assert "[generate]" in capsys.readouterr().err


ON_A_CLUSTER = """
import subprocess, sys
from motion_synth_ros.dataset.cluster import private_ray
with private_ray(1):
    import ray
    head = ray.get_runtime_context().gcs_address
    sys.exit(subprocess.call([word.replace("HEAD:6379", head) for word in sys.argv[1:]]))
"""


def test_the_manual_s_commands_survive_a_kill_and_give_the_same_bytes(
    scenes, made, tmp_path, monkeypatch
):
    psutil = pytest.importorskip("psutil")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("RAY_worker_niceness", "0")  # or other tests starve the workers
    shutil.copytree(scenes, "scenes")
    lines = re.findall(r"^    motion-synth (.*)", PAGE, re.M)
    program = [sys.executable, "-m", "motion_synth_ros.cli"]
    local, cluster = (
        program + shlex.split(re.sub(r"--count \d+", f"--count {count}", line))
        for line, count in zip(lines, (COUNT - 1, COUNT), strict=True)
    )
    elsewhere = os.environ | {"RAY_ADDRESS": "not an address", "RAY_USAGE_STATS_ENABLED": "1"}
    driver = psutil.Popen([*local, "--workers", "2"], env=elsewhere)
    try:
        while not list(Path("data").glob("motions/*.npz")):
            assert driver.poll() is None
            time.sleep(0.02)
        driver.suspend()
        family = driver.children(recursive=True)
        sockets, commands, agents = [], [], []
        for process in (driver, *family):
            with suppress(psutil.Error):
                sockets += process.net_connections()
                commands += process.cmdline()
                agents += [process] * ("Agent" in " ".join(process.cmdline()))
        settings = next(p for p in family if p.name() == "raylet").environ()
    finally:
        driver.kill()
        driver.wait()
    assert {s.laddr.ip.removeprefix("::ffff:") for s in sockets} == {"127.0.0.1"}
    assert not [word for word in commands if word.endswith("dashboard.py")]
    assert (settings["RAY_AUTH_MODE"], settings["RAY_USAGE_STATS_ENABLED"]) == ("token", "0")
    for agent in agents:  # they would wait a minute before they follow
        with suppress(psutil.Error):
            agent.kill()
    for process in psutil.wait_procs(family, 20)[1]:
        assert process.status() == psutil.STATUS_ZOMBIE
    assert not Path("data/index.parquet").exists()

    subprocess.run([sys.executable, "-c", ON_A_CLUSTER, *cluster], check=True, timeout=600)
    assert files(Path("data")) == files(made)
    assert json.loads(Path("data/dataset.json").read_text())["format_version"] == 1
    names = {}
    exec(re.search(r"```python\n(.*?)```", PAGE, re.S)[1], names)
    assert names["motion"].actions[-1] == "sit" and names["contacts"][-1, :3].any()
