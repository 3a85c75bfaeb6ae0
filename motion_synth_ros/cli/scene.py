"""`motion-synth scene`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from tyro.conf import arg

from motion_synth_ros.cli import options
from motion_synth_ros.cli.tables import print_tables


@dataclass(frozen=True, kw_only=True)
class Describe:
    """List the objects that a cloud holds."""

    scene: options.SceneName
    labels: options.LabelsFile = None
    preview: Annotated[Path | None, arg(metavar="OUT.png")] = None
    """Also draw the scene from above."""
    out: Annotated[Path | None, arg(aliases=["-o"], metavar="OUT.ply")] = None
    """Also write the cloud, and its labels beside it."""

    def run(self) -> None:
        options.check_outputs([self.out, self.preview], [Path(self.scene), self.labels])
        if self.preview:
            from motion_synth_ros.viewer import preview

            preview.check_suffix(self.preview, [".png"])
        scene = options.load_scene(self.scene, self.labels)
        if self.out:
            scene.save(self.out)
        if self.preview:
            preview.write_scene(self.preview, scene)

        spans = zip("xyz", scene.points.min(0), scene.points.max(0))
        extent = ", ".join(f"{axis} {low:.2f} to {high:.2f}" for axis, low, high in spans)
        title = f"{len(scene.points):,} points, {len(scene.objects)} objects; {extent} m"
        header = ("id", "object", "x", "y", "size x", "size y", "top", "points")
        rows = []
        for obj in sorted(scene.objects, key=lambda obj: obj.label):
            top = obj.high[2] - scene.ground(obj.centre[:2])
            metres = [round(float(m), 2) for m in (*obj.centre[:2], *(obj.high - obj.low)[:2], top)]
            rows.append((obj.id, obj.label, *metres, len(obj.points)))
        print_tables([(title, header, rows)])
