"""Scenarios: who is there, what they do, and what the robot must keep to."""

import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from motion_synth_ros.body.files import BETAS
from motion_synth_ros.errors import BadFile, BadRequest
from motion_synth_ros.scene.demo import demo_scene
from motion_synth_ros.scene.hall import hall_scene
from motion_synth_ros.scene.scene import Scene
from motion_synth_ros.world.character import Character
from motion_synth_ros.world.score import Thresholds

if TYPE_CHECKING:
    from motion_synth_ros.world.recording import Recording

SHIPPED = Path(__file__).parents[1] / "assets" / "scenarios"
SCENES = {"hall": hall_scene, "demo": demo_scene}
_SPREAD, _MOST = 0.7, 1.5  # of the betas of a random shape: everyday statures and girths


@dataclass(frozen=True)
class Role:
    """A character, and what each seed draws anew for them."""

    character: Character
    speeds: tuple[float, float] | None = None  # m/s, from and to
    has_random_shape: bool = False

    def __post_init__(self) -> None:
        for speed in self.speeds or ():
            replace(self.character, speed=speed)


@dataclass(frozen=True)
class Scenario:
    """Bad values raise `BadRequest`."""

    roles: tuple[Role, ...]
    name: str = ""
    scene: str | Path = ""  # a key of `SCENES`, or a file; empty leaves the choice to the caller
    scene_options: Mapping[str, Any] = field(default_factory=dict)  # keywords of `Scene.load`
    seed: int = 0
    seconds: float | None = None  # for which the robot is scored
    robot_radius: float | None = None
    robot_route: "Recording | None" = None  # the drive that it is meant for
    thresholds: Thresholds = field(default_factory=Thresholds)

    def __post_init__(self) -> None:
        ids = [role.character.id for role in self.roles]
        for twice in (name for name in ids if ids.count(name) > 1):
            raise BadRequest(f"Two people are called '{twice}'; give each an id of their own.")

    def cast(self, seed: int) -> list[Character]:
        """The people of one run. What is drawn for each does not depend on the others."""
        characters = []
        for role in self.roles:
            character = role.character
            rng = np.random.default_rng([seed, zlib.crc32(character.id.encode())])
            betas = rng.normal(0, _SPREAD, BETAS).clip(-_MOST, _MOST)
            if role.has_random_shape:
                character = replace(character, betas=betas)
            if role.speeds:
                character = replace(
                    character, speed=float(rng.uniform(min(role.speeds), max(role.speeds)))
                )
            characters.append(character)
        return characters

    def load_scene(self) -> Scene | None:
        """The scene that it names, if any."""
        if isinstance(self.scene, str) and self.scene in SCENES:
            return SCENES[self.scene]()
        return Scene.load(self.scene, **self.scene_options) if self.scene else None


def shipped() -> list[str]:
    """The names of the scenarios that come with the package."""
    return sorted(path.stem for path in SHIPPED.glob("*.yaml"))


def scenario_path(name: str | Path) -> Path:
    """The file of a shipped scenario, or `name` itself."""
    if str(name) in shipped():
        return SHIPPED / f"{name}.yaml"
    if not Path(name).exists():
        raise BadFile(f"There is no scenario {name}; give a file, or: {', '.join(shipped())}.")
    return Path(name)


def load_scenario(name: str | Path) -> Scenario:
    """Read a YAML file, or a shipped scenario by its name."""
    from motion_synth_ros.world.scenario_file import read_scenario  # pydantic is slow to import

    return read_scenario(scenario_path(name))
