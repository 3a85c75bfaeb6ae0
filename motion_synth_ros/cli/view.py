"""`motion-synth view`."""

from dataclasses import dataclass
from importlib.util import find_spec
from typing import Annotated, ClassVar

from tyro.conf import arg

from motion_synth_ros.cli.request import Request
from motion_synth_ros.errors import BadRequest

_POINTS = range(1_000, 5_000_001)  # fewer show no room, and more stall a browser


@dataclass(frozen=True, kw_only=True)
class View(Request):
    """Open a scene in the browser: type sentences, drag keypoints, play and download."""

    needs_task: ClassVar[bool] = False

    host: Annotated[str, arg(metavar="ADDRESS")] = "127.0.0.1"
    """Where to listen. If other machines can reach it, the printed address holds a secret."""
    port: int = 8080
    """0 takes any free port."""
    points: int = 500_000
    """The most points to draw. Motions are checked against all of the cloud."""

    def run(self) -> None:
        if not find_spec("viser"):
            raise BadRequest("The view needs the package viser; run `pip install 'viser>=1.1'`.")
        if self.points not in _POINTS:
            raise BadRequest(f"--points is {self.points}; give {_POINTS[0]} to {_POINTS[-1]}.")
        from motion_synth_ros.viewer.web.server import Server, listen

        with listen(self.host, self.port) as listener:  # a busy port is refused before the work
            synthesizer, keywords = self.prepare()
            from motion_synth_ros.viewer.web.page import Page
            from motion_synth_ros.viewer.web.studio import Studio

            studio = Studio(synthesizer, {**keywords, "text": self.text})
            server = Server(listener)
            try:
                page = Page(server, studio, self.points)
                print(f"Open {server.url} in a browser. Ctrl-C stops.", flush=True)
                page.work()
            finally:
                server.stop()
