"""`motion-synth synth`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from tyro.conf import arg

from motion_synth_ros.cli.options import check_outputs
from motion_synth_ros.cli.request import Request


@dataclass(frozen=True, kw_only=True)
class Synth(Request):
    """Make a motion from a sentence, steps or keypoints."""

    out: Annotated[Path, arg(aliases=["-o"], metavar="OUT.npz")]
    """The motion: an npz with AMASS's keys, or any format of `export`, by its suffix."""
    preview: Annotated[Path | None, arg(metavar="OUT.png|gif|mp4")] = None
    """Also draw a picture or an animation."""

    def run(self) -> None:
        from motion_synth_ros.export import formats

        inputs = [self.steps, self.keypoints, self.body, self.pose_prior]
        outputs = [*formats.outputs(self.out), self.preview]
        check_outputs(outputs, [*self.scene_files(self.scene), *inputs])
        if self.preview:
            from motion_synth_ros.viewer import preview

            preview.check_suffix(self.preview)
        synthesizer, keywords = self.prepare()
        from motion_synth_ros.goals.reading import describe
        from motion_synth_ros.motion.motion import Motion

        plan = synthesizer.plan(self.text, **keywords)
        motion = Motion.join(list(synthesizer.stream(plan)))
        formats.save(motion, synthesizer.body, self.out)
        print(describe(plan))
        actions = [action for action, _, _ in motion.segments() if action != "transition"]
        print(f"{self.out}: {motion.seconds:.1f} s, {len(motion)} frames: {', '.join(actions)}")
        if self.preview:
            preview.write_preview(self.preview, motion, synthesizer.body, synthesizer.scene)
            print(self.preview)
