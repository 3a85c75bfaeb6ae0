"""Finds where a person stands who has gone to an object."""

import math
from dataclasses import replace

import numpy as np
from scipy.spatial import cKDTree

from motion_synth_ros.goals.fronts import look_at
from motion_synth_ros.goals.sites import MOST_SITES, Spot
from motion_synth_ros.goals.surroundings import Stance, Surroundings
from motion_synth_ros.scene.objects import SceneObject
from motion_synth_ros.scene.scene import Scene

CELL = 0.1  # between the places tried
NEAREST, BEST, FAR = 0.45, 0.6, 0.8  # from the object
FURTHEST = 1.25  # tried when nothing is nearer: a vase in the middle of a table
TIGHT, ROOMY = 0.07, 0.28  # room to spare round a standing body: to turn in, and all that it wants
APART = 0.5  # or more, so that the spots go all round a large object


def find_spots(scene: Scene, obj: SceneObject) -> list[Spot]:
    """Return places near an object that face it, best first."""
    near = Surroundings(scene, obj)
    cells = np.round(near.own[:, :2] / (CELL / 2)).astype(int) @ (1, 1 << 20)
    outline = near.own[np.unique(cells, return_index=True)[1], :2]
    low, high = outline.min(0), outline.max(0)
    axes = (np.arange(a - FURTHEST, b + FURTHEST, CELL) for a, b in zip(low, high, strict=True))
    places = np.stack(np.meshgrid(*axes), -1).reshape(-1, 2)
    distance, nearest = cKDTree(outline).query(places, distance_upper_bound=FURTHEST)
    ring = (distance >= NEAREST) & (distance < FURTHEST)
    places, distance, target = places[ring], distance[ring], outline[nearest[ring]]

    xy = near.origin[:2] + places @ near.axes[:2, :2].T
    room = near.spare_room(xy)
    # Face the middle of something small, and the near part of something long.
    middle = (low + high) / 2
    look = target + np.clip(middle - target, -0.3, 0.3) - places
    corner = np.abs(target - places).min(1) / distance  # 0 square to a side, 0.7 off a corner
    costs = 2 * np.abs(distance - BEST) + 4 * np.maximum(ROOMY - room, 0) + corner
    costs += 0.5 * (np.abs(target - middle) / np.maximum(high - low, 0.5)).min(1)
    sides = np.array([look_at(near, quarter * math.pi / 2).cost for quarter in range(4)])
    yaws = np.arctan2(look[:, 1], look[:, 0])
    costs += (sides - sides.min())[np.round(yaws / (math.pi / 2)).astype(int)]

    apart = max(APART, 2 * (high - low + 2 * BEST).sum() / (1.5 * MOST_SITES))
    chosen: list[int] = []
    untried = room >= TIGHT
    for k in np.lexsort((costs, distance > FAR)):
        if len(chosen) == MOST_SITES or (chosen and distance[k] > max(FAR, distance[chosen[0]])):
            break
        towards = target[k] - places[k]
        stance = Stance(places[k, 0], places[k, 1], math.atan2(towards[1], towards[0]))
        if untried[k] and not near.walled(stance, distance[k] - 0.005):
            chosen.append(k)
            untried &= np.linalg.norm(places - places[k], axis=1) > apart
    spots, _ = near.spots([Stance(places[k, 0], places[k, 1], yaws[k]) for k in chosen])
    return [replace(spot, cost=float(costs[k])) for spot, k in zip(spots, chosen, strict=True)]
