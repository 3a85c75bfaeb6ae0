"""The exact queries in torch operations, so that tensors on a GPU stay there.

They follow the CPU kernels and share their formulas, but take all points a step at a time.
"""

import torch
from torch import Tensor

from motion_synth_ros.body.rotations import cross, dot
from motion_synth_ros.occupancy.distance import FAR, ON_SKIN, SLACK
from motion_synth_ros.occupancy.exact import grid_shape
from motion_synth_ros.occupancy.lanes import WIDTH
from motion_synth_ros.occupancy.triangles import crossing, frame, offset, squared, to_scene

_INSIDE_BATCH = 1 << 19  # points at a time, which keeps the pairs to a few gigabytes
_NEAREST_BATCH = 1 << 17


def _expand(first: Tensor, end: Tensor) -> tuple[Tensor, Tensor]:
    """List every integer of each range, with the number of its range."""
    counts = end - first
    owner = torch.repeat_interleave(counts)
    return owner, torch.arange(len(owner), device=first.device) + (end - counts.cumsum(0))[owner]


@torch.no_grad()
def contains(vertices: Tensor, faces: Tensor, points: Tensor) -> Tensor:
    """As `exact.contains`."""
    if len(points) > _INSIDE_BATCH:
        return torch.cat([contains(vertices, faces, some) for some in points.split(_INSIDE_BATCH)])
    sides = (vertices.amax(0) - vertices.amin(0) + 1e-9).tolist()
    shift = 2 - sides.index(min(sides))  # rays run along the thinnest side
    vertices, points = vertices.double().roll(shift, 1), points.double().roll(shift, 1)
    low, high = vertices.amin(0), vertices.amax(0)
    columns, rows = grid_shape.py_func(len(points), sides[-shift], sides[1 - shift])
    scale = vertices.new_tensor([columns, rows]) / ((high - low)[:2] + 1e-9)

    cell = ((points.clamp(low, high) - low)[:, :2] * scale).long()
    boxed = ((points >= low) & (points <= high)).all(1)
    cells, order = torch.where(boxed, cell[:, 1] * columns + cell[:, 0], columns * rows).sort()
    least, most = ((vertices - low)[:, :2] * scale).long()[faces].aminmax(dim=1)
    face, row = _expand(least[:, 1], most[:, 1] + 1)
    run, place = _expand(
        torch.searchsorted(cells, row * columns + least[face, 0]),
        torch.searchsorted(cells, row * columns + most[face, 0], right=True),
    )
    point, (a, b, c) = order[place], vertices[faces].permute(1, 2, 0)[..., face[run]]
    leaves, enters = crossing(a, b, c, *points.T[:, point])
    return torch.zeros_like(order).index_add_(0, point, leaves.long() - enters.long()) > 0


def _grouped(values: Tensor, filler: float) -> Tensor:
    """Split rows (n, 3) into groups of eight."""
    padded = torch.nn.functional.pad(values, (0, 0, 0, -len(values) % WIDTH), value=filler)
    return padded.view(-1, WIDTH, 3)


def _candidates(corners: Tensor, points: Tensor) -> tuple[Tensor, Tensor]:
    """Return the (point, leaf) pairs that may be nearest, for leaves of corners (L, 24, 3)."""
    low, high, probe = corners.amin(1), corners.amax(1), corners[:, 0]
    levels: list[tuple[Tensor, Tensor, Tensor]] = []
    while not levels or len(low) > 1:
        level = _grouped(low, torch.inf), _grouped(high, -torch.inf), _grouped(probe, torch.inf)
        levels.append(level)
        low, high, probe = level[0].amin(1), level[1].amax(1), level[2][:, 0]
    point = torch.arange(len(points), device=points.device)
    node, reach = torch.zeros_like(point), torch.full_like(points[:, 0], torch.inf)
    for low, high, probe in reversed(levels):
        here = points[point, None]
        # A vertex of each box bounds the distance from above, and the box from below.
        reach.scatter_reduce_(0, point, (probe[node] - here).square().sum(2).amin(1), "amin")
        gaps = torch.maximum(low[node] - here, here - high[node]).clamp(min=0).square().sum(2)
        pair, child = (gaps <= reach[point, None] * SLACK).nonzero().T
        point, node = point[pair], node[pair] * WIDTH + child
    return point, node


@torch.no_grad()
def nearest(
    vertices: Tensor, faces: Tensor, leaves: Tensor, points: Tensor
) -> tuple[Tensor, Tensor, Tensor]:
    """As `distance.nearest`, with the `leaves` of the mesh's `TriangleTree`."""
    if len(points) > _NEAREST_BATCH:
        parts = [nearest(vertices, faces, leaves, some) for some in points.split(_NEAREST_BATCH)]
        metres, gradient, face = map(torch.cat, zip(*parts))
        return metres, gradient, face
    local = (points - vertices[0]).double()
    shrink = FAR / local.abs().amax(1).clamp(min=FAR)
    local = (local * shrink[:, None]).float()
    corners = (vertices - vertices[0]).float()[faces[leaves]]  # (L, 8, 3, 3)
    frames = torch.stack(frame(*(corner.unbind(-1) for corner in corners.unbind(2))))

    point, leaf = _candidates(corners.flatten(1, 2), local)
    squares, lane = squared(offset(frames[:, leaf], local.T[:, point, None])).min(1)
    # A positive float sorts as its bits do, so one minimum finds the distance and its triangle.
    keys = squares.view(torch.int32).long() << 32 | leaf * WIDTH + lane
    best = keys.new_empty(len(points)).scatter_reduce_(0, point, keys, "amin", include_self=False)
    slot = best & 0xFFFFFFFF
    winner = frames.flatten(1)[:, slot]
    away = torch.stack(to_scene(winner, offset(winner, local.T)), 1)
    length, sign = away.norm(dim=1, keepdim=True), 1 - 2 * contains(vertices, faces, points).int()
    gradient = torch.where(length > ON_SKIN, away * sign[:, None] / length, winner[9:12].T)
    metres = sign * length[:, 0] / shrink
    return metres.to(points.dtype), gradient.to(points.dtype), leaves.flatten()[slot]


def differentiable(metres: Tensor, gradient: Tensor, triangles: Tensor, points: Tensor) -> Tensor:
    """Give `metres` their derivatives by the points and by the nearest triangles (N, 3, 3)."""
    with torch.no_grad():
        spokes = triangles - (points - metres[:, None] * gradient)[:, None]
        areas = cross(spokes.roll(1, 1), spokes.roll(2, 1)).norm(dim=2, keepdim=True) + 1e-20
    foot = (triangles * (areas / areas.sum(1, keepdim=True))).sum(1)
    along = dot(points - foot, gradient)[:, 0]
    return metres + (along - along.detach())  # type: ignore[no-any-return]
