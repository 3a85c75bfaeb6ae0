"""The step that a click on the scene asks for."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from motion_synth_ros.errors import BadRequest, UnknownObject
from motion_synth_ros.language import nouns
from motion_synth_ros.language.steps import Step
from motion_synth_ros.scene.labels import UNLABELLED, words
from motion_synth_ros.scene.scene import Scene

_RADIUS = 0.15  # metres round a click in which its object is looked for
_ON_GROUND = 0.08  # metres over the ground
_LOW, _HIGH = 0.6, 1.6  # metres over the ground, of a click on something's bottom or top
_SEAT = (0.3, 0.6)  # heights at which a click on something with no label means a seat


def step_at(point: ArrayLike, scene: Scene) -> Step:
    """Go to a point (3,) of the ground, sit at one of a seat or bed, or else reach for it."""
    click = np.asarray(point, float)
    if click.shape != (3,) or not np.isfinite(click).all():
        raise BadRequest("A clicked point is three finite numbers: x, y and z.")
    x, y, z = click.tolist()
    clause, height = f"the point ({x:.2f}, {y:.2f}, {z:.2f})", z - float(scene.ground(click[:2]))
    if abs(height) < _ON_GROUND:
        return Step("go", clause, point=(x, y))
    points, ids = scene.solids(click - _RADIUS, click + _RADIUS)
    if not (ids >= 0).any():
        raise UnknownObject(f"No object is at {clause}; pick one of furniture or of the floor.")
    obj = scene.objects[ids[ids >= 0][np.linalg.norm(points[ids >= 0] - click, axis=1).argmin()]]
    if nouns.restful(words(obj.label)) or (
        obj.label == UNLABELLED and _SEAT[0] < height < _SEAT[1]
    ):
        return Step("sit", clause, object_id=obj.id, near=(x, y, z))
    step = Step("reach", clause, object_id=obj.id, near=(x, y, z))
    if height < _LOW < obj.high[2] - z:
        return replace(step, height="low")
    return replace(step, height="high") if height > _HIGH else step
