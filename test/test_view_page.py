"""One user's visit to the page, in a real browser, in a room that lies in UTM."""

import re
import socket

import numpy as np
import pytest
from browsing import Panel, chromium, viewing

from motion_synth_ros.body.skeleton import Joint
from motion_synth_ros.goals.keypoints import load_keypoints
from motion_synth_ros.motion.motion import Motion
from motion_synth_ros.scene.scene import Scene

pytest.importorskip("viser")
UTM = np.array([691_000.37, 5_335_000.81, 520.0])
MARKUP = "<u>odd</u> **bold** {1+1} <img src=x>"
CONNECT = """port => new Promise(done => {
    document.addEventListener("securitypolicyviolation", event => done(event.effectiveDirective));
    new WebSocket(`ws://127.0.0.1:${port}`);
    setTimeout(done, 20000);
})"""


def room():
    """Four metres of floor round UTM, with a sofa at +y and a post whose label is markup."""

    def block(low, high):
        places = np.mgrid[tuple(slice(a, b + 0.01, 0.05) for a, b in zip(low, high))]
        places = places.reshape(3, -1).T
        return places[(np.isclose(places, low) | np.isclose(places, high)).any(1)]

    parts = [block((-2, -2, 0), (2, 2, 0)), block((-0.7, 1.1, 0.05), (0.7, 1.7, 0.45))]
    parts += [block((-0.7, 1.7, 0.05), (0.7, 1.8, 0.85)), block((1.5, 1.5, 0.05), (1.8, 1.8, 1))]
    labels = np.repeat([1, 2, 2, 3], [len(part) for part in parts])
    return Scene.from_points(np.vstack(parts) + UTM, labels, {1: "floor", 2: "sofa", 3: MARKUP})


@pytest.fixture(scope="module")
def panel(tmp_path_factory):
    """The page, once a sentence has been typed."""
    folder = tmp_path_factory.mktemp("page")
    room().save(folder / "room.ply")
    start = f"--start={UTM[0] - 0.9},{UTM[1]},0.8"
    with chromium() as browser, viewing("room.ply", start, folder=folder) as url:
        panel = Panel(browser.new_page(), folder)
        panel.url, panel.asked = url, []
        browser.on("request", lambda request: panel.asked.append(request.url))
        panel.page.on("websocket", lambda socket: panel.asked.append(socket.url))
        panel.page.goto(url)
        panel.says("answer", "Ready")
        panel.page.add_style_tag(content=".mantine-Notifications-root { display: none }")
        panel.type("sit on the sofa")
        panel.says("answer", "Understood: sit on the sofa. Made")
        yield panel
        panel.page.close()


def test_a_sentence_is_played_scrubbed_and_downloaded(panel):
    panel.says("clock", re.compile(": sit$"))
    motion = Motion.load(panel.download("Download"))
    assert np.abs(motion.joints[-1, 0] - UTM - [0, 1.35, 0.55]).max() < 0.6
    assert motion.actions[-1] == "sit"

    panel.says("clock", f"{(len(motion) - 1) / 30:.2f} of")  # playing would overwrite what is typed
    panel.page.locator("input[inputmode]:visible").fill("15")
    panel.says("clock", "0.50 of")
    person = panel.pixels("person", lambda r, g, b: (r > g + 30) & (g > b + 40), 100)
    panel.press("Occupancy", "checkbox")
    voxels = panel.pixels("voxels", lambda r, g, b: (b > r + 20) & (r > g + 40), 100)
    assert np.abs(np.median(person, 0) - np.median(voxels, 0)).max() < 12
    panel.press("Occupancy", "checkbox")


def test_clicked_and_dragged_keypoints_are_met_and_saved(panel):
    page = panel.page
    panel.press("Keypoints", "tab")
    view = page.locator("canvas").first.bounding_box()
    x, y = view["width"] / 2, view["height"] / 2  # the middle of the room
    for aside, verdict in ((6, "2 more"), (-6, "1 more"), (0, "Go: the pose fits")):
        page.mouse.click(x + aside, y)
        panel.says("verdict", verdict)
    (clicked,) = load_keypoints(panel.download("Save keypoints"))
    assert clicked.joints == (Joint.LEFT_ANKLE, Joint.RIGHT_ANKLE, Joint.PELVIS)
    assert np.abs(clicked.positions - UTM - [[0, 0, 0.08], [0, 0, 0.08], [0, 0, 0.9]]).max() < 0.15

    arrows = panel.pixels("arrows", lambda r, g, b: (r > 230) & (g < 70) & (b > 60) & (b < 130))
    pelvis = arrows[arrows[:, 1] < arrows[:, 1].min() + 35]
    x, y = pelvis[pelvis[:, 0] > pelvis[:, 0].max() - 12].mean(0)  # the tip of its arrow along x
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 60, y + 15, steps=2)
    page.mouse.up()
    panel.says("verdict", re.compile("Go: (?!the pose fits)"))
    panel.pixels("refused", lambda r, g, b: (r > g + 60) & (abs(g - b) < 15), 100)
    (dragged,) = load_keypoints(panel.download("Save keypoints"))
    moves = dragged.positions - clicked.positions
    assert moves[2, 0] > 0.4 and not moves[:2].any()
    page.get_by_role("textbox", name="Place (m)").fill(f"{clicked.positions[2, 0]:.2f}")
    panel.says("verdict", "the pose fits")

    panel.press("Take from motion")
    panel.says("verdict", "Sit: the pose fits")
    panel.press("Synthesise keypoints")
    panel.says("answer", re.compile("Understood: .*; sit.* Made"))
    chain = load_keypoints(panel.download("Save keypoints"))
    panel.press("Motion", "tab")
    motion = Motion.load(panel.download("Download"))
    assert len(chain) == 2
    for each in chain:
        misses = np.linalg.norm(motion.joints[:, list(each.joints)] - each.positions, axis=2)
        assert misses.max(1).min() < 0.03


def test_sentences_and_labels_stay_text(panel):
    panel.type("sit on the <b>piano")
    panel.says("answer", "<b>piano")
    panel.press("Scene", "tab")
    panel.says("legend", "odd")
    assert panel.page.locator("#answer *, #legend u, #legend img, #legend strong").count() == 0


def test_the_page_asks_nothing_of_other_hosts_and_offers_no_relay(panel):
    own = panel.url.removeprefix("http://")
    assert panel.asked and all(own in url or url.startswith("data:") for url in panel.asked)
    assert panel.page.locator(".tabler-icon-adjustments").count() > 0
    assert panel.page.locator(".tabler-icon-share").count() == 0
    with socket.create_server(("127.0.0.1", 0)) as other:  # as a link with ?websocket= would name
        assert panel.page.evaluate(CONNECT, other.getsockname()[1]) == "connect-src"
