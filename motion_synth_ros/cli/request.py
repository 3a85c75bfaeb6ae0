"""The flags of a request, which `synth` and `plan` share."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal

from tyro.conf import Positional, arg

from motion_synth_ros.cli import options
from motion_synth_ros.errors import BadRequest

if TYPE_CHECKING:
    from motion_synth_ros.synthesizer import Synthesizer

_BETAS = 10


@dataclass(frozen=True, kw_only=True)
class Request(options.SceneFlags):
    """Who does what, and where."""

    needs_task: ClassVar[bool] = True

    scene: options.SceneName
    text: Annotated[Positional[str], arg(metavar="TEXT", help_behavior_hint="")] = ""
    """What to do, such as "sit on the sofa, then open the fridge"."""
    steps: Annotated[Path | None, arg(metavar="FILE")] = None
    """Steps as JSON, instead of TEXT."""
    keypoints: Annotated[Path | None, arg(metavar="FILE")] = None
    """Keypoints as JSON, instead of TEXT."""
    skip_unknown: bool = False
    """Leave out the clauses that cannot be done, and say which, instead of refusing."""
    start: Annotated[str | None, arg(metavar="X,Y,YAW")] = None
    """Metres and radians; write --start=-3.2,1,0. Without it, a free place is chosen."""
    begin: Annotated[str, arg(metavar="TEXT", help_behavior_hint="")] = ""
    """Start in the pose that this sentence ends in, such as "lie on the bed"."""
    after: Annotated[Path | None, arg(metavar="MOTION.npz")] = None
    """Go on from the end of this motion, instead of --start."""
    seed: int = 0
    """The same seed gives the same motion."""
    speed: Annotated[float | None, arg(metavar="M/S")] = None
    """Walking speed, where TEXT names none."""
    betas: Annotated[str | None, arg(metavar="B0,B1,...")] = None
    """Body shape: up to 10 numbers, the rest being 0."""
    engine: Literal["planned", "reactive"] = "planned"
    """Planned: WalkNet and TransNet. Reactive: MotionNet."""
    body: options.BodyFile = None
    pose_prior: Annotated[Path | None, arg(metavar="FILE")] = None
    """A pose prior to use instead of the shipped one."""
    weights: Annotated[Path | None, arg(metavar="FOLDER")] = None
    """Its walknet, transnet and pose-prior .safetensors files replace the shipped ones."""
    device: options.Device = "auto"

    def prepare(self) -> tuple["Synthesizer", dict[str, Any]]:
        """The synthesizer and the keywords to ask it with. The quick checks come first."""
        keywords = self._keywords()
        scene, body = self.load_scene(self.scene), options.load_body(self.body)
        from motion_synth_ros.synthesizer import Synthesizer

        synthesizer = Synthesizer(scene, body, self.device, self.pose_prior, weights=self.weights)
        return synthesizer, keywords

    def _keywords(self) -> dict[str, Any]:
        import numpy as np

        from motion_synth_ros.goals.keypoints import load_keypoints
        from motion_synth_ros.language.grammar.tokens import check_text
        from motion_synth_ros.language.step_files import load_steps
        from motion_synth_ros.motion.motion import Motion

        tasks = sum(map(bool, (self.text, self.steps, self.keypoints)))
        if tasks > 1 or (self.needs_task and not tasks):
            raise BadRequest(
                'Give either a TEXT, such as "sit on the sofa", --steps FILE or --keypoints FILE.'
            )
        if (self.start is not None or self.begin) and self.after:
            raise BadRequest("--after says where the person starts; leave out --start and --begin.")
        keywords: dict[str, Any] = {"seed": self.seed, "speed": self.speed, "engine": self.engine}
        keywords |= {"begin": self.begin, "skip_unknown": self.skip_unknown}
        if self.keypoints:
            keywords["keypoints"] = load_keypoints(self.keypoints)
        elif self.steps:
            keywords["steps"] = load_steps(self.steps)
        else:
            check_text(self.text)
        if self.start is not None:
            keywords["start"] = (*options.numbers(self.start, "--start", range(3, 4), "-3.2,1,0"),)
        if self.after:
            keywords["after"] = Motion.load(self.after)
        if self.betas is not None:
            betas = options.numbers(self.betas, "--betas", range(1, _BETAS + 1), "-1,0.5")
            keywords["betas"] = np.pad(betas, (0, _BETAS - len(betas)))
        return keywords
