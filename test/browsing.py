"""`motion-synth view` as a process, and headless Chromium to look at it."""

import io
import re
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

PATIENCE = 240_000  # milliseconds; WebGL in software, on a busy machine
WINDOW = {"width": 820, "height": 560}
_QUIET = "--disable-quic --no-first-run --disable-background-networking --disable-component-update"
_FLAGS = f"{_QUIET} --disable-sync --use-angle=swiftshader --enable-unsafe-swiftshader".split()
# Drawing in software takes nearly all the time, so it is left out until a picture is wanted.
_DRAW_ON_DEMAND = """{
const open = HTMLCanvasElement.prototype.getContext;
HTMLCanvasElement.prototype.getContext = function (kind, wishes) {
  return open.call(this, kind, {...wishes, antialias: false});
};
const calls = "clear drawArrays drawElements drawArraysInstanced drawElementsInstanced";
for (const name of calls.split(" ")) {
  const draw = WebGL2RenderingContext.prototype[name];
  WebGL2RenderingContext.prototype[name] = function (...given) {
    if (window.drawing) { draw.apply(this, given); window.drawn = true; }
  };
}
}"""


@contextmanager
def viewing(*arguments, folder):
    """Run the command in a folder, and give the address that it prints."""
    command = [sys.executable, "-m", "motion_synth_ros.cli", "view", *arguments, "--port", "0"]
    log = Path(folder, "stderr.txt")
    with (
        log.open("w") as errors,
        subprocess.Popen(
            command,
            cwd=folder,
            stdout=subprocess.PIPE,
            stderr=errors,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # even under nohup
        ) as process,
    ):
        try:
            address = re.search(r"http\S+", process.stdout.readline().decode())
            assert address, log.read_text()
            yield address[0]
            process.send_signal(signal.SIGINT)
            assert process.wait(60) == 130
            assert "Traceback" not in log.read_text()
        finally:
            process.kill()


@contextmanager
def chromium():
    """A browser with one small window."""
    api = pytest.importorskip("playwright.sync_api")
    program = shutil.which("chromium") or pytest.skip("needs chromium")
    api.expect.set_options(timeout=PATIENCE)
    with api.sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=_FLAGS)
        context = browser.new_context(viewport=WINDOW, reduced_motion="reduce")
        context.set_default_timeout(PATIENCE)
        context.add_init_script(_DRAW_ON_DEMAND)
        yield context
        browser.close()


class Panel:
    """What a user does in the page."""

    def __init__(self, page, folder):
        self.page, self.folder = page, folder

    def says(self, note, text):
        from playwright.sync_api import expect

        expect(self.page.locator(f"#{note}")).to_contain_text(text)

    def type(self, sentence):
        self.page.locator("form input").fill(sentence)
        self.page.locator("form input").press("Enter")

    def press(self, name, role="button"):
        self.page.get_by_role(role, name=name, exact=True).click(force=True)

    def download(self, button):
        with self.page.expect_download() as started:
            self.press(button)
        path = self.folder / started.value.suggested_filename
        started.value.save_as(path)
        return path

    def pixels(self, name, test, least=10):
        """Wait until some pixels (x, y) of the 3D view pass a test of their red, green and blue."""
        view = self.page.locator("canvas").first.bounding_box()
        for _ in range(5):
            self.page.evaluate("window.drawing = true; window.drawn = false")
            self.page.wait_for_function("() => window.drawn", polling=100)
            shot = self.page.screenshot(path=self.folder / f"{name}.png")
            self.page.evaluate("window.drawing = false")
            picture = np.array(Image.open(io.BytesIO(shot)).convert("RGB"), int)
            found = np.argwhere(test(*picture[:, : int(view["width"])].transpose(2, 0, 1)))
            if len(found) >= least:
                return found[:, ::-1]
        raise AssertionError(f"The view shows no {name}.")
