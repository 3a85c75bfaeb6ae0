"""`motion-synth synth`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from tyro.conf import arg

from motion_synth_ros.cli.options import check_outputs
from motion_synth_ros.cli.request import Request


@dataclass(frozen=True, kw_only=True)
class Synth(Request):
    """Make a motion from a sentence or from keypoints."""

    out: Annotated[Path, arg(aliases=["-o"], metavar="OUT.npz")]
    """The motion, with AMASS's keys."""
    preview: Annotated[Path | None, arg(metavar="OUT.png|OUT.gif")] = None
    """Also draw a picture or an animation."""

    def run(self) -> None:
        inputs = [Path(self.scene), self.labels, self.keypoints, self.body, self.pose_prior]
        check_outputs([self.out, self.preview], inputs)
        if self.preview:
            from motion_synth_ros.viewer import preview

            preview.check_suffix(self.preview)
        synthesizer, keywords = self.prepare()
        motion = synthesizer.synthesize(self.text, **keywords)
        motion.save(self.out)
        actions = [action for action, _, _ in motion.segments() if action != "transition"]
        print(f"{self.out}: {motion.seconds:.1f} s, {len(motion)} frames: {', '.join(actions)}")
        if self.preview:
            preview.write_preview(self.preview, motion, synthesizer.body, synthesizer.scene)
            print(self.preview)
