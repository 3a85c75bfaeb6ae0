"""`motion-synth scenario`."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated

from tyro.conf import Positional, arg

from motion_synth_ros.cli import options
from motion_synth_ros.errors import BadRequest, MotionSynthError


@dataclass(frozen=True, kw_only=True)
class RunScenario(options.SceneFlags):
    """Score a robot's recorded drive among a scenario's people; exit 1 if it breaks a threshold."""

    scenario: Annotated[Positional[str], arg(metavar="SCENARIO")]
    """A YAML file, or crossing, head-on, doorway or group."""
    robot: Annotated[Path | None, arg(metavar="FILE")] = None
    """The drive, as rows of seconds, x and y. Without it, the scenario's route is driven."""
    radius: float | None = None
    """The robot's, in metres, instead of the scenario's."""
    scene: Annotated[str | None, arg(metavar="SCENE")] = None
    """A scene instead of the scenario's."""
    seed: int | None = None
    """Instead of the scenario's."""
    output: Annotated[Path | None, arg(aliases=["-o"], metavar="FILE")] = None
    """Write the report there, instead of printing it."""
    motions: Annotated[Path | None, arg(metavar="FOLDER")] = None
    """Also save what each person did, as ID.npz."""
    body: options.BodyFile = None

    def run(self) -> None:
        from motion_synth_ros.world.recording import Recording
        from motion_synth_ros.world.scenario import SCENES, load_scenario, scenario_path

        scenario = load_scenario(self.scenario)
        if self.radius is not None:
            scenario = replace(scenario, robot_radius=self.radius)
        name, given = self.scene or scenario.scene, {} if self.scene else scenario.scene_options
        flags = replace(self, **{key: getattr(self, key) or value for key, value in given.items()})
        robot = Recording.load(self.robot) if self.robot else None
        if not name:
            raise BadRequest("The scenario names no scene; give one with --scene.")
        if robot is None and scenario.robot_route is None:
            raise BadRequest("The scenario has no route for the robot; give a drive with --robot.")
        ids = [role.character.id for role in scenario.roles]
        saved = {each: self.motions / f"{each}.npz" for each in ids} if self.motions else {}
        inputs = [scenario_path(self.scenario), self.robot, self.body]
        inputs += [] if name in SCENES else flags.scene_files(name)
        options.check_outputs([self.output, *saved.values()], inputs)

        from motion_synth_ros.synthesizer import Synthesizer
        from motion_synth_ros.world.simulation import Simulation

        scene = SCENES[str(name)]() if name in SCENES else flags.load_scene(name)
        simulation = Simulation(Synthesizer(scene, options.load_body(self.body)), bool(saved))
        report = simulation.play(scenario, robot, self.seed)
        for human_id, path in saved.items():
            simulation.motion(human_id).save(path)
        if self.output:
            report.save(self.output)
        else:
            print(report.to_json())
        if not report.passed:
            raise MotionSynthError(f"The robot failed. {' '.join(report.failures)}")
