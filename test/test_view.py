import re
import shlex
import socket
import sys
from http.client import HTTPConnection
from pathlib import Path

import numpy as np
import pytest

from motion_synth_ros.body.skeleton import Joint
from motion_synth_ros.cli import main
from motion_synth_ros.errors import BadKeypoints, UnknownObject
from motion_synth_ros.goals.keypoints import Keypoints, save_keypoints
from motion_synth_ros.motion.motion import Motion
from motion_synth_ros.scene.demo import demo_scene
from motion_synth_ros.scene.scene import Scene
from motion_synth_ros.synthesizer import Synthesizer
from motion_synth_ros.viewer.web.points import Points
from motion_synth_ros.viewer.web.studio import Draft, Studio, chain_of

viser = pytest.importorskip("viser")
from websockets.exceptions import InvalidStatus  # noqa: E402
from websockets.sync.client import connect  # noqa: E402

from motion_synth_ros.viewer.web.desk import Desk, Note  # noqa: E402
from motion_synth_ros.viewer.web.server import Server, listen  # noqa: E402


@pytest.fixture(scope="module")
def synthesizer():
    return Synthesizer(demo_scene())


@pytest.fixture(scope="module")
def server():
    server = Server(listen("127.0.0.1", 0))
    yield server
    server.stop()


def get(server, path="/", **headers):
    connection = HTTPConnection("127.0.0.1", server.get_port())
    connection.request("GET", path, headers=headers)
    response = connection.getresponse()
    response.read()
    connection.close()
    return response


def join(server, origin, path="/"):
    address, version = f"ws://127.0.0.1:{server.get_port()}{path}", f"viser-v{viser.__version__}"
    with connect(address, origin=origin, subprotocols=[version], proxy=None) as link:
        return link.recv(60)


def test_only_its_own_page_may_connect(server):
    assert server.url.startswith("http://127.0.0.1:") and join(server, server.url.rstrip("/"))
    for origin in ("https://example.com", "http://127.0.0.1:1", "null"):
        with pytest.raises(InvalidStatus, match="403"):
            join(server, origin)
    assert get(server, Host="localhost:9000").status == 200  # through an SSH tunnel
    assert get(server, Host="example.com", Origin="http://example.com").status == 403
    policy = get(server).headers["Content-Security-Policy"]
    assert "default-src 'self'" in policy and "frame-ancestors 'none'" in policy


def test_a_server_that_others_can_reach_wants_its_secret(monkeypatch):
    monkeypatch.setattr("motion_synth_ros.viewer.web.server._is_local", lambda name: False)
    server = Server(listen("127.0.0.1", 0))
    origin, secret = server.url.rsplit("/", 1)
    try:
        assert [get(server, path).status for path in ("/", "/x", f"/{secret}")] == [403, 403, 200]
        assert len(secret) > 20 and join(server, origin, f"/{secret}")
        with pytest.raises(InvalidStatus, match="403"):
            join(server, origin)
    finally:
        server.stop()


def test_no_relay_is_opened_on_request(server, monkeypatch):
    monkeypatch.setattr("viser._viser.ViserTunnel", lambda *_: pytest.fail("opened a relay"))
    assert server.request_share_url() is None


def test_refusals_come_before_the_scene_is_read(capsys, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert main(["view", "absent.ply", "--port", str(taken.getsockname()[1])]) == 1
    assert main(["view", "absent.ply", "--port", "70000"]) == 1
    assert capsys.readouterr().err.count("another --port") == 2
    monkeypatch.setitem(sys.modules, "viser", None)
    assert main(["view", "absent.ply"]) == 1
    assert "pip install" in capsys.readouterr().err


def test_thinning_keeps_sparse_parts_and_a_slanting_click_lands_where_it_points():
    rng, utm = np.random.default_rng(0), np.array([691_000.0, 5_335_000.0, 520.0])
    dense, sparse = (rng.uniform(0, [3, 3, 0], (count, 3)) for count in (200_000, 20_000))
    cloud = np.vstack([dense, sparse + np.array([3, 0, 0])]) + utm
    points = Points.of(Scene.from_points(cloud), 10_000)
    assert 5_000 < len(points.places) <= 10_000
    assert 0.35 < (points.places[:, 0] > utm[0] + 3).mean() < 0.5
    eye, target = utm + np.array([-2, 1, 3]), utm + np.array([2, 2, 0])
    direction = (target - eye) / np.linalg.norm(target - eye)
    assert np.linalg.norm(points.hit(eye, direction) - target) < 0.05
    assert points.hit(eye, -direction) is None


def test_going_on_adds_to_the_motion_and_a_refusal_keeps_it(synthesizer):
    studio = Studio(synthesizer, {"engine": "reactive", "betas": np.eye(10)[0]})
    before, _ = studio.perform(studio.plan({"text": "wait 1 second"}))
    with pytest.raises(UnknownObject):
        studio.plan({"text": "sit on the piano"}, go_on=True)
    motion, first = studio.perform(studio.plan({"text": "walk 1 m forward"}, go_on=True))
    assert first == len(before) < len(motion) and motion.betas[0] == 1
    assert np.array_equal(motion.joints[:first], before.joints)
    assert np.abs(motion.joints[first] - before.joints[-1]).max() < 0.05
    assert list(studio.files(".dae")) == ["motion.actor.sdf", "motion.dae"]


def test_a_click_on_a_sofa_proposes_a_sit_whose_pose_follows_its_keypoints(synthesizer):
    studio = Studio(synthesizer, {})
    sofa = next(obj for obj in studio.scene.objects if obj.label == "sofa")
    draft = studio.proposal(sofa.points[np.linalg.norm(sofa.points - sofa.centre, axis=1).argmin()])
    seated, action, fault = studio.anchor(draft)
    assert (action, fault) == ("sit", "")
    draft.places[Joint.PELVIS] = draft.places[Joint.PELVIS] + [0, 0, 0.3]
    raised, _, fault = studio.anchor(draft)
    assert fault and raised.joints[0, 0, 2] > seated.joints[0, 0, 2] + 0.2
    with pytest.raises(BadKeypoints, match=r"Action 2: .*3 or 4"):
        chain_of([draft, Draft({Joint.HEAD: np.zeros(3)})])


def test_the_commands_of_the_manual(tmp_path, monkeypatch, synthesizer):
    def interrupt(_):
        raise KeyboardInterrupt

    said, work = [], Desk.work
    monkeypatch.setattr(Desk, "work", lambda desk: (desk.add(interrupt), work(desk)))
    monkeypatch.setattr(Note, "say", lambda _, text, *rest, **more: said.append(text))
    monkeypatch.setattr("motion_synth_ros.scene.demo.demo_scene", lambda: synthesizer.scene)
    monkeypatch.chdir(tmp_path)
    joints = [Joint.PELVIS, Joint.LEFT_ANKLE, Joint.RIGHT_ANKLE]
    places = Studio(synthesizer, {}).stand()[0].joints[0, joints]
    save_keypoints("keypoints.json", [Keypoints(joints, places)])
    page = (Path(__file__).parents[1] / "docs/view.md").read_text()
    commands = [shlex.split(line) for line in re.findall(r"^    motion-synth (.*)", page, re.M)]
    codes = [main([*words, *["--port", "0"] * (words[0] == "view")]) for words in commands]
    assert codes == [130, 130, 0]
    assert sum("Ready" in text for text in said) == 2
    assert any(f"Made {Motion.load('motion.npz').seconds:.1f} s" in text for text in said)
    assert b"ftyp" in Path("motion.mp4").read_bytes()[:12]
