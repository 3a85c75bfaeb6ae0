"""The scenario file's format."""

from pathlib import Path
from typing import Annotated, Any, Literal

import yaml
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from motion_synth_ros.body.files import BETAS
from motion_synth_ros.errors import BadFile, BadRequest
from motion_synth_ros.scene.readers.opening import open_text, reading
from motion_synth_ros.world.character import MOST_GOALS, MOST_PEOPLE, Character, Trigger
from motion_synth_ros.world.recording import LONGEST, Recording
from motion_synth_ros.world.robot import MOST_RADIUS
from motion_synth_ros.world.scenario import SCENES, Role, Scenario
from motion_synth_ros.world.score import Thresholds

FORMAT_VERSION = 1
MOST_BYTES = 1_000_000
_NOTHING = ("~", "null", "Null", "NULL")
_Listed = BeforeValidator(lambda value: value if isinstance(value, list) else [value])
_Filed = BeforeValidator(lambda value: {"file": value} if isinstance(value, str) else value)


class _Loader(yaml.BaseLoader):
    """Leaves every value as text, so that `id: no` and `id: 007` stay as they were typed."""

    def construct_mapping(self, node: Any, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if key.value in seen:
                raise ValueError(f"line {key.start_mark.line + 1} repeats the key '{key.value}'")
            seen.add(key.value)
        given = super().construct_mapping(node, deep)
        given = {**given.pop("<<", {}), **given}
        return {
            k: None if value in _NOTHING else value for k, value in given.items() if value != ""
        }


class _Entry(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, str_strip_whitespace=True)


class _When(_Entry):
    time: float = 0.0
    robot_near: tuple[float, float] | None = None
    within: float = Trigger.within


class _Person(_Entry):
    id: str
    start: list[float] | None = Field(None, min_length=3, max_length=3)
    begin: str = ""
    goals: Annotated[list[str], _Listed] = Field([], max_length=MOST_GOALS)
    loop: bool = False
    betas: Annotated[list[float], Field(max_length=BETAS)] | Literal["random"] | None = None
    speed: Annotated[list[float], _Listed] = Field([], max_length=2)
    engine: str = Character.engine
    yields: bool = True
    seed: int | None = None
    when: _When = _When()

    def role(self) -> Role:
        for goal in self.goals:
            if goal.count("(") > goal.count(")"):
                raise BadRequest(f"The goal {goal!r:.60} is cut at a comma; put it in quotes.")
        betas = (
            self.betas + [0.0] * (BETAS - len(self.betas)) if isinstance(self.betas, list) else None
        )
        fields = {**dict(self), "betas": betas, "speed": None, "when": Trigger(**dict(self.when))}
        speeds = (self.speed[0], self.speed[-1]) if self.speed else None
        return Role(Character(**fields), speeds, self.betas == "random")


class _Robot(_Entry):
    radius: float | None = Field(default=None, gt=0, le=MOST_RADIUS)
    route: list[tuple[float, float]] = Field(default=[], max_length=1000)
    speed: float = Field(default=0.5, ge=0.01, le=5)


class _Thresholds(_Entry):
    collisions: int | None = Thresholds.collisions
    least_clearance: float | None = None
    personal_space_seconds: float | None = None
    personal_space: float = Thresholds.personal_space


class _Scene(_Entry):
    file: str
    labels: str | None = None
    point_labels: str | None = None
    boxes: str | None = None
    up: str | None = None
    unit: str | None = None
    topic: str | None = None

    def options(self, folder: Path) -> dict[str, Any]:
        given = self.model_dump(exclude={"file"}, exclude_none=True)
        for key in {"labels", "point_labels", "boxes"} & given.keys():
            is_file = Path(given[key]).suffix  # unlike the name of a table that is built in
            given[key] = folder / Path(given[key]).expanduser() if is_file else Path(given[key])
        return given


class _File(_Entry):
    version: int
    scene: Annotated[_Scene, _Filed] = _Scene(file="")
    seed: int = Field(0, ge=0)
    seconds: float | None = Field(None, gt=0, le=LONGEST)
    robot: _Robot = _Robot()
    thresholds: _Thresholds = _Thresholds()
    people: list[_Person] = Field(min_length=1, max_length=MOST_PEOPLE)


def read_scenario(path: Path) -> Scenario:
    """Read a file, or raise `BadFile` with the place in it that is wrong."""
    with reading(path, "YAML file", "correct it there"), open_text(path) as file:
        if path.stat().st_size > MOST_BYTES:
            raise BadFile(f"{path} is over {MOST_BYTES} bytes; is it a scenario?")
        document = yaml.load(file, _Loader)
    version = document.get("version") if isinstance(document, dict) else None
    if version not in (str(FORMAT_VERSION), f"{FORMAT_VERSION}.0"):
        found = f"has version {version!s:.20}" if version else "has no version"
        raise BadFile(f"{path} {found}; a scenario starts with 'version: {FORMAT_VERSION}'.")
    try:
        return _scenario(path, _File.model_validate(document))
    except ValidationError as error:
        raise BadFile(f"{path}: {_fault(error)}.") from None
    except BadRequest as error:
        raise BadFile(f"{path}: {error}") from None


def _scenario(path: Path, file: _File) -> Scenario:
    roles, robot = [], file.robot
    for person in file.people:
        try:
            roles.append(person.role())
        except BadRequest as error:
            raise BadRequest(f"{person.id!r:.70}: {error}") from None
    scene = file.scene.file
    return Scenario(
        tuple(roles),
        path.stem,
        path.parent / Path(scene).expanduser() if scene and scene not in SCENES else scene,
        file.scene.options(path.parent),
        file.seed,
        file.seconds,
        robot.radius,
        Recording.along(robot.route, robot.speed) if robot.route else None,
        Thresholds(**dict(file.thresholds)),
    )


def _fault(error: ValidationError) -> str:
    """The first thing that is wrong: a misspelt key comes before the key that is then missing."""
    fault = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
    names = [f"no. {at + 1}" if isinstance(at, int) else at for at in fault["loc"]]
    where = ", ".join(name for name in names if "[" not in name)
    if fault["type"] == "extra_forbidden":
        parents = [at for at in fault["loc"][:-1] if isinstance(at, str)]
        kinds: dict[str, type[_Entry]] = {
            "people": _Person,
            "when": _When,
            "robot": _Robot,
            "thresholds": _Thresholds,
        }
        keys = (kinds.get(parents[-1], _Scene) if parents else _File).model_fields
        return f"there is no key '{where}'; use: {', '.join(keys)}"
    if fault["type"] == "model_type":
        return f"'{where}' should hold keys with values, as in 'key: value'"
    return f"'{where}': {fault['msg'].lower().replace(' after validation', '')}"
