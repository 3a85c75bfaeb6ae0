"""`motion-synth place`."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from tyro.conf import arg

from motion_synth_ros.cli import options
from motion_synth_ros.cli.folders import check_unused, filling


@dataclass(frozen=True, kw_only=True)
class Place(options.SceneFlags):
    """Fill a scene with people who sit and stand, clear of it and of each other."""

    scene: options.SceneName
    people: int = 20
    """How many; up to half of them sit."""
    out: Annotated[Path, arg(aliases=["-o"], metavar="FOLDER")]
    """A new or empty folder, for one motion file a person."""
    preview: Annotated[Path | None, arg(metavar="OUT.png")] = None
    """Also draw everyone in the scene."""
    seed: int = 0
    """The same seed gives the same people."""
    body: options.BodyFile = None
    leap_weights: Annotated[Path | None, arg(metavar="FILE")] = None
    """From `motion-synth train leap`; another --body needs its own."""
    device: options.Device = "auto"

    def run(self) -> None:
        check_unused(self.out)
        inputs = [*self.scene_files(self.scene), self.body, self.leap_weights, self.out]
        options.check_outputs([self.preview], inputs)
        if self.preview:
            from motion_synth_ros.viewer import preview

            preview.check_suffix(self.preview, [".png"])
        scene, body = self.load_scene(self.scene), options.load_body(self.body)
        from motion_synth_ros.goals.populate import populate
        from motion_synth_ros.occupancy.occupancy import Occupancy

        occupancy = Occupancy(body, "leap", self.device, self.leap_weights)
        people = populate(scene, self.people, occupancy, self.seed)
        with filling(self.out) as written:
            for number, person in enumerate(people):
                written.append(self.out / f"person_{number:03}.npz")
                person.save(written[-1])
            if self.preview:
                preview.write_scene(self.preview, scene, people, body)
        counts = Counter(str(person.actions[0]) for person in people)
        print(f"{self.out}: {counts['sit']} sitting, {len(people) - counts['sit']} standing")
        if self.preview:
            print(self.preview)
