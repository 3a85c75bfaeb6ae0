"""Does what the page asks, one job at a time, and says in the page how it went."""

import html
import traceback
from collections import deque
from collections.abc import Callable
from queue import Queue
from typing import Any

import viser

from motion_synth_ros.errors import MotionSynthError
from motion_synth_ros.threads import one_thread
from motion_synth_ros.viewer import colours

Job = Callable[[Any], object]  # takes viser's event
Input = Any  # a control that we also set: mypy takes viser's `value` to be read-only


class Note:
    """A paragraph of plain text. viser's own paragraphs are Markdown or HTML."""

    def __init__(self, gui: viser.GuiApi, name: str) -> None:
        self._handle, self._name = gui.add_html(""), name

    def say(self, text: str, is_refusal: bool = False) -> None:
        """Replace the text."""
        colour = colours.REFUSED if is_refusal else colours.INK
        style = f"margin:4px 12px 8px;font-size:13px;overflow-wrap:anywhere;color:rgb{colour}"
        self._handle.content = (
            f'<p id="{self._name}" role="status" style="{style}">{html.escape(text)}</p>'
        )


class Desk:
    """The synthesizer and the keypoints are touched from one thread alone: that of `work`."""

    def __init__(self, gui: viser.GuiApi) -> None:
        self.answer = Note(gui, "answer")
        self._waiting: Queue[tuple[Job, Any]] = Queue()

    def add(self, job: Job, event: Any = None) -> None:
        """Queue a job. If it is already the last in line, only the newer event is kept.

        So a drag never falls behind, and a button that is pressed while busy does not pile up work.
        """
        with self._waiting.mutex:
            line: deque[tuple[Job, Any]] = self._waiting.queue
            if line and line[-1][0] == job and not isinstance(event, viser.SceneClickEvent):
                line[-1] = (job, event)
                return
        self._waiting.put((job, event))

    def later(self, job: Job) -> Callable[[Any], Any]:
        """A callback for viser that queues `job`. Coroutines are called in the order of events."""

        async def queue(event: Any) -> None:
            # viser also reports the values that we set, with no client.
            if event.client is not None:
                self.add(job, event)

        return queue

    def work(self) -> None:
        """Do jobs until interrupted."""
        while True:
            job, event = self._waiting.get()
            try:
                with one_thread():
                    job(event)
            except MotionSynthError as error:
                self.answer.say(str(error), is_refusal=True)
            except Exception as error:  # unsaved keypoints must outlive a bug
                traceback.print_exc()
                self.answer.say(f"Internal error: {error!r}; see the terminal.", is_refusal=True)


def send(event: Any, files: dict[str, bytes]) -> None:
    """Hand files to the browser that asked, which chooses where they go."""
    for name, content in files.items():
        event.client.send_file_download(name, content, save_immediately=True)
