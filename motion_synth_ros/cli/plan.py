"""`motion-synth plan`."""

import json
import sys
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any

from motion_synth_ros.cli.request import Request
from motion_synth_ros.cli.tables import print_tables

if TYPE_CHECKING:
    from motion_synth_ros.synthesizer import Plan as SynthesizerPlan


@dataclass(frozen=True, kw_only=True)
class Plan(Request):
    """Show the steps, objects and routes of a request, without making the motion."""

    json: bool = False
    """Print a JSON list with one object a step, and the summary on stderr."""

    def run(self) -> None:
        synthesizer, keywords = self.prepare()
        from motion_synth_ros.goals.reading import describe

        plan = synthesizer.plan(self.text, **keywords)
        steps = _entries(plan)
        print(describe(plan), file=sys.stderr if self.json else sys.stdout)
        if self.json:
            print(json.dumps(steps, indent=2))
            return
        rows = [
            (number, step["action"], step["object"] or "", step["path_length"], step["clause"])
            for number, step in enumerate(steps, 1)
        ]
        print_tables([("", ("step", "action", "object", "walk (m)", "from the words"), rows)])


def _entries(plan: "SynthesizerPlan") -> list[dict[str, Any]]:
    from motion_synth_ros.goals.keypoints import to_entry

    return [
        {
            **asdict(leg.step),
            "object": None if leg.object is None else leg.object.label,
            "object_id": None if leg.object is None else int(leg.object.id),
            "keypoints": None if leg.keypoints is None else to_entry(leg.keypoints)["joints"],
            "path_length": 0.0 if leg.path is None else round(float(leg.path.length), 2),
        }
        for leg in plan.legs
    ]
