"""From scenes and a recipe to a data set, taking up whatever an earlier run left."""

from collections.abc import Mapping
from contextlib import AbstractContextManager
from dataclasses import asdict, dataclass
from pathlib import Path

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from motion_synth_ros.body.model import Body
from motion_synth_ros.dataset.index import write_tables
from motion_synth_ros.dataset.jobs import ROUNDS, Dealer, Row, failure_in
from motion_synth_ros.dataset.recipe import Recipe, software
from motion_synth_ros.dataset.rooms import Loader, Source, packed, survey, with_splits
from motion_synth_ros.dataset.store import MOST_MOTIONS, Store
from motion_synth_ros.dataset.workers import Workers
from motion_synth_ros.errors import BadRequest, BadScene

_LOG_LINES = 20  # of progress in a whole run, where no terminal shows a bar


@dataclass(frozen=True)
class Summary:
    """A data set as it stands after a run."""

    records: list[Row]  # of its motions, in order
    failures: list[Row]  # of whole scenes, which have no "motion", and then of attempts
    kept: int  # motions that an earlier run had made


def generate(
    scenes: Mapping[str, Path],
    load: Loader,
    store: Store,
    recipe: Recipe,
    body: Body,
    workers: AbstractContextManager[Workers],
) -> Summary:
    """Fill a folder. The `workers` are started only if a motion is missing."""
    if not 1 <= store.count <= MOST_MOTIONS:
        raise BadRequest(f"The count is {store.count}; ask for 1 to {MOST_MOTIONS:,} motions.")
    settings = asdict(recipe) | {"mix": recipe.weights, "body": body.identity}
    settings["software"] = software()
    store.check(settings)  # before the scenes are read, which may take minutes
    console = Console(stderr=True)
    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    with Progress(*columns, console=console, disable=not console.is_terminal) as progress:
        sources, failures = _usable(scenes, load, recipe, progress)
        dealer = Dealer(recipe, sources)
        settings["scenes"] = {
            each.name: {"digest": each.digest, "room": each.room, "split": each.split}
            for each in sources
        }
        with store.opened(settings):
            records = {n: record for n in store.numbers() if (record := store.record(n))}
            run, kept = _Run(scenes, load, store, body, records, progress), len(records)
            given_up = {}
            if kept < store.count:
                with workers as started:
                    given_up = run.fill(dealer, started)
            for number in range(store.count):
                failures += records[number]["failures"] if number in records else given_up[number]
            ordered = [records[number] for number in sorted(records)]
            write_tables(store, ordered, failures)
    return Summary(ordered, failures, kept)


def _usable(
    scenes: Mapping[str, Path], load: Loader, recipe: Recipe, progress: Progress
) -> tuple[list[Source], list[Row]]:
    """The scenes that offer an action of the mix, and what is wrong with the others."""
    sources, failures = [], []
    wanted = {action for action, weight in recipe.weights.items() if weight}
    for name, path in progress.track(scenes.items(), description="scenes"):
        found = survey(name, path, load)
        if isinstance(found, Source) and not wanted & set(found.offers):
            found = BadScene("It has no furniture for any action of the mix; check its labels.")
        if isinstance(found, Source):
            sources.append(found)
        else:
            failures.append(failure_in(name, found.code.name, str(found)))
    if not sources:
        raise BadScene("No scene can be used. {scene!r}: {cause}".format(**failures[0]))
    return with_splits(sources, recipe.splits), failures


@dataclass
class _Run:
    scenes: Mapping[str, Path]
    load: Loader
    store: Store
    body: Body
    records: dict[int, Row]
    progress: Progress

    def fill(self, dealer: Dealer, workers: Workers) -> dict[int, list[Row]]:
        """Make the missing motions. Returns the failures of those that were given up."""
        store, records = self.store, self.records
        bar = self.progress.add_task("motions", total=store.count, completed=len(records))
        missing: dict[int, list[Row]] = {n: [] for n in range(store.count) if n not in records}
        lost: dict[int, list[Row]] = {}
        for round in range(ROUNDS):
            jobs = [dealer.job(number, round, failures) for number, failures in missing.items()]
            jobs.sort(key=lambda job: job.source.name)  # so that each scene is read once a round
            missing = {}
            for job, outcome in workers(jobs, self.body, self._pack) if jobs else ():
                if outcome.file is None:
                    # A lost job gets no next round: running again must give the motion it was due.
                    (lost if outcome.is_lost else missing)[job.number] = outcome.failures
                    continue
                store.write(job.number, outcome.file)
                records[job.number] = store.record(job.number) or {}
                self.progress.advance(bar)
                if self.progress.disable and not len(records) % -(-store.count // _LOG_LINES):
                    self.progress.console.out(f"{len(records)}/{store.count} motions")
        return missing | lost

    def _pack(self, source: Source) -> bytes:
        return packed(source, self.load(self.scenes[source.name]))
