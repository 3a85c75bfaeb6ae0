"""`motion-synth generate`."""

import sys
from collections import Counter
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from tyro.conf import Positional, arg

from motion_synth_ros.cli import options
from motion_synth_ros.errors import BadRequest, MotionFailed

if TYPE_CHECKING:
    from motion_synth_ros.dataset.generation import Summary
    from motion_synth_ros.dataset.recipe import Recipe


@dataclass(frozen=True, kw_only=True)
class Generate(options.SceneFlags):
    """Make a data set of checked motions over a folder of scenes. Run it again to resume."""

    scenes: Annotated[Positional[str], arg(metavar="SCENES")]
    """A folder of scenes, one scene, or 'demo'."""
    out: Annotated[Path, arg(aliases=["-o"], metavar="FOLDER")]
    """A new folder, or that of an earlier run with the same settings."""
    count: int = 1000
    """How many motions. A later run may raise it."""
    mix: Annotated[str | None, arg(metavar="ACTION=WEIGHT,...")] = None
    """Of go, run, sit, lie, reach, carry, lean, wave, point, look and stretch; else all of them."""
    length: Annotated[str, arg(metavar="FEWEST,MOST")] = "1,3"
    """Actions in one motion."""
    shapes: Annotated[str, arg(metavar="LOW,HIGH")] = "-1.5,1.5"
    """The range of each beta; write --shapes=-2,2."""
    splits: Annotated[str, arg(metavar="TRAIN,VAL,TEST")] = "80,10,10"
    """Shares of the rooms."""
    seed: int = 0
    """The same seed gives the same files."""
    engine: Literal["planned", "reactive"] = "planned"
    """Planned: WalkNet and TransNet. Reactive: MotionNet."""
    body: options.BodyFile = None
    workers: int | None = None
    """The most processes that make motions; else one for each core."""
    address: Annotated[str | None, arg(metavar="HOST:PORT")] = None
    """The head of a Ray cluster; else a private Ray runs on this machine."""

    def run(self) -> None:
        if not (find_spec("ray") and find_spec("pyarrow")):
            raise BadRequest(
                "Data sets need Ray and pyarrow; run: pip install 'motion_synth_ros[generate]'"
            )
        if self.workers is not None and self.workers < 1:
            raise BadRequest(f"--workers is {self.workers}; give 1 or more.")
        recipe, scenes = self._recipe(), self._scenes()
        from motion_synth_ros.dataset.generation import generate
        from motion_synth_ros.dataset.store import Store
        from motion_synth_ros.dataset.workers import ray_workers

        store, body = Store(self.out, self.count), options.load_body(self.body)
        workers = ray_workers(self.address, self.workers)
        self._report(generate(scenes, self.load_scene, store, recipe, body, workers))

    def _recipe(self) -> "Recipe":
        from motion_synth_ros.dataset.recipe import Recipe

        mix = {}
        for entry in [] if self.mix is None else self.mix.split(","):
            action, has_weight, weight = (part.strip() for part in entry.lower().partition("="))
            if action in mix:
                raise BadRequest(f"--mix has {action!r} twice; give each action once.")
            try:
                mix[action] = float(weight) if has_weight else 1.0
            except ValueError:
                raise BadRequest(f"--mix has {entry!r}; write it as in sit=3,go=1.") from None
        length = options.numbers(self.length, "--length", range(1, 3), "1,3")
        if not all(number.is_integer() for number in length):
            raise BadRequest(f"--length is {self.length}; give whole numbers, as in 1,3.")
        low, high = options.numbers(self.shapes, "--shapes", range(2, 3), "-2,2")
        splits = tuple(options.numbers(self.splits, "--splits", range(3, 4), "80,10,10"))
        actions = int(length[0]), int(length[-1])
        return Recipe(self.seed, mix, actions, (low, high), splits, self.engine)

    def _scenes(self) -> dict[str, Path]:
        from motion_synth_ros.dataset.rooms import find_scenes

        if self.scenes == options.DEMO:
            return {options.DEMO: Path(options.DEMO)}
        others = filter(None, (self.out, self.labels, self.point_labels, self.boxes, self.body))
        path = Path(self.scenes)
        scenes = find_scenes(path.absolute() if str(path) == options.DEMO else path, list(others))
        if len(scenes) > 1 and (self.point_labels or self.boxes):
            raise BadRequest(
                "--point-labels and --boxes fit one scene; put STEM.labels.npy or STEM.boxes.json "
                "beside each instead."
            )
        return scenes

    def _report(self, summary: "Summary") -> None:
        records = summary.records
        attempts = [row for row in summary.failures if "motion" in row]
        for row in summary.failures:
            if "motion" not in row:
                cause = "".join(c if c.isprintable() else "?" for c in row["cause"])
                print(f"Left out {row['scene']!r}: {cause}", file=sys.stderr)
        splits = Counter(record["split"] for record in records).most_common()
        print(
            f"{self.out}: {len(records)} motions ({summary.kept} from before), "
            f"{sum(record['seconds'] for record in records) / 60:.1f} minutes; "
            + "".join(f"{count} {split}, " for split, count in splits)
            + f"{len(attempts)} failed attempts"
        )
        if len(records) < self.count:
            code = Counter(row["code"] for row in attempts).most_common(1)[0][0]
            raise MotionFailed(
                f"{self.count - len(records)} of {self.count} motions could not be made, mostly "
                f"for {code}; the causes are in {self.out / 'failures.parquet'}."
            )
