"""`motion-synth crowd`."""

from dataclasses import dataclass
from typing import Annotated

from tyro.conf import arg

from motion_synth_ros.cli import options
from motion_synth_ros.cli.tables import print_tables
from motion_synth_ros.errors import BadRequest

_MOST_PERSON_MINUTES = 1000  # every frame is kept to be measured: 2 MB for each


@dataclass(frozen=True, kw_only=True)
class CrowdBench(options.SceneFlags):
    """Measure seeded meetings with a robot or, given a scene, a crowd that lives in it."""

    scene: Annotated[str | None, arg(metavar="SCENE")] = None
    """Where the crowd lives: a file, demo or hall."""
    people: int = 20
    minutes: float = 10.0
    fast: bool = False
    """Play the crowd as fast as it can be made, instead of in real time."""
    meetings: int = 100
    seed: int = 0
    """Of the crowd, or of the first meeting."""

    def run(self) -> None:
        if min(self.people, self.meetings) < 1 or self.seed < 0 or not self.minutes >= 0.1:
            raise BadRequest("Give at least 1 person or meeting, 0.1 minutes, and a seed from 0.")
        if self.people * self.minutes > _MOST_PERSON_MINUTES:
            raise BadRequest(f"People times minutes is over {_MOST_PERSON_MINUTES}; ask for less.")
        from motion_synth_ros.evaluation import crowd_life, crowd_meetings
        from motion_synth_ros.scene.hall import hall_scene
        from motion_synth_ros.synthesizer import Synthesizer

        is_hall = self.scene is None or self.scene == "hall"
        synthesizer = Synthesizer(hall_scene() if is_hall else self.load_scene(str(self.scene)))
        if self.scene is None:
            seeds = range(self.seed, self.seed + self.meetings)
            crowd_meetings.meet(synthesizer, self.seed)  # compiles and loads what is then timed
            meetings = (crowd_meetings.meet(synthesizer, seed) for seed in seeds)
            print_tables([crowd_meetings.meetings_table(meetings)])
            return
        scenario = crowd_life.residents(synthesizer, self.people, self.seed)
        life = crowd_life.live(synthesizer, scenario, 60 * self.minutes, not self.fast)
        print_tables([crowd_life.life_table(synthesizer, life, not self.fast)])
        print(*life.problems, sep="\n")
