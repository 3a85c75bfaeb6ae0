"""Whether points are inside a posed body, how far from its skin they are, and which way is out."""

import math
from collections.abc import Callable
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from motion_synth_ros.arrays import AnyArray, namespace
from motion_synth_ros.body.files import BETAS
from motion_synth_ros.body.model import Body, alike
from motion_synth_ros.errors import BadRequest
from motion_synth_ros.occupancy import exact
from motion_synth_ros.occupancy.checks import numbers, within_limit
from motion_synth_ros.occupancy.distance import TriangleTree
from motion_synth_ros.threads import one_thread

if TYPE_CHECKING:
    from motion_synth_ros.occupancy.leap import Leap

METHODS = ("exact", "leap")
SOFTNESS = 0.002  # metres over which `probability` falls by a factor of e outside the skin


class Nearest(NamedTuple):
    """The skin nearest to each point."""

    distance: AnyArray  # (..., N) metres, negative inside
    gradient: AnyArray  # (..., N, 3) unit vectors along which the distance grows
    part: AnyArray  # (..., N) the `Joint` that moves that skin


class Occupancy:
    """Queries against one body model, by the exact kernels or by LEAP.

    Each query takes `points` (..., N, 3), `pose` (..., 72), `trans` (..., 3) and `betas`
    (..., 10), whose leading dimensions broadcast. If one is a torch tensor, the work is done on its
    device and the answer stays there. NumPy arguments are worked on `device`, where "auto" means
    the CPU for the exact method and any GPU for LEAP. `weights` is a file from `train leap`.
    """

    def __init__(
        self,
        body: Body,
        method: str = "exact",
        device: str = "auto",
        weights: str | Path | None = None,
    ) -> None:
        if method not in METHODS:
            raise BadRequest(f"There is no method '{method}'; choose from: {', '.join(METHODS)}.")
        self.body, self.method = body, method
        self._device: Any = None  # for NumPy arguments; None keeps them in NumPy
        self._tables = cache(self._tables_on)
        if method == "leap" or device not in ("auto", "cpu"):
            from motion_synth_ros.networks import pick_device

            self._device = pick_device(device)
        if method == "leap":
            from motion_synth_ros.occupancy.leap import load_leap

            self._leap: Callable[[Any], Leap] = cache(lambda on: load_leap(body, weights).to(on))
            self._leap(self._device)  # weights for another body are refused here, not later

    def contains(
        self, points: AnyArray, pose: AnyArray, trans: AnyArray, betas: AnyArray = None
    ) -> AnyArray:
        """Return bool (..., N): which points the body fills."""
        if self.method == "leap":
            return self.field(points, pose, trans, betas) < 0
        return self._each(self._contains, points, pose, trans, betas)[0]

    def signed_distance(
        self, points: AnyArray, pose: AnyArray, trans: AnyArray, betas: AnyArray = None
    ) -> AnyArray:
        """Return metres (..., N) to the skin, negative inside. See `nearest`."""
        return self.nearest(points, pose, trans, betas).distance

    def nearest(
        self, points: AnyArray, pose: AnyArray, trans: AnyArray, betas: AnyArray = None
    ) -> Nearest:
        """Return the distance, its gradient and the nearest part, from the mesh with either method.

        The distance is exact outside; inside, where limbs overlap, it is a lower bound on the
        depth. For tensors it is differentiable in every argument.
        """
        return Nearest(*self._each(self._nearest, points, pose, trans, betas))

    def field(
        self, points: AnyArray, pose: AnyArray, trans: AnyArray, betas: AnyArray = None
    ) -> AnyArray:
        """Return this method's own signed distance (..., N). LEAP's holds only near the body."""
        if self.method == "leap":
            return self._each(self._learned, points, pose, trans, betas)[0]
        return self.signed_distance(points, pose, trans, betas)

    def probability(
        self, points: AnyArray, pose: AnyArray, trans: AnyArray, betas: AnyArray = None
    ) -> AnyArray:
        """Return occupancy (..., N) from 0 to 1, one half on the skin; differentiable in all."""
        metres = self.field(points, pose, trans, betas)
        return (1 - namespace(metres).tanh(metres / (2 * SOFTNESS))) / 2

    def _each(self, query: Callable[..., tuple[Any, ...]], *given: AnyArray) -> list[AnyArray]:
        """Check the arguments, and run `query` on each pose of the batch, around its own origin."""
        points = numbers(given[0], "points", 3)
        pose, trans, betas = alike(
            numbers(given[1], "pose's angles", 72),
            numbers(given[2], "translation's coordinates", 3),
            numbers(np.zeros(BETAS) if given[3] is None else given[3], "betas", BETAS),
        )
        points, trans = alike(points, trans)  # a NumPy pose stays so: a CPU poses one body sooner
        leads = [tuple(points.shape[:-2]), *(tuple(a.shape[:-1]) for a in (pose, trans, betas))]
        if points.ndim == 2 and not any(leads):  # one pose, as a planner asks: no time on batches
            return self._returned(points, query(points - trans, pose, betas))
        try:
            batch = np.broadcast_shapes(*leads)
        except ValueError as error:
            raise BadRequest(f"The batches {leads} differ; give one size, or none.") from error
        if points.ndim < 2 or 0 in batch:
            raise BadRequest("Give points of shape (N, 3), and at least one pose.")
        within_limit(math.prod(batch) * points.shape[-2])
        xp = namespace(points)
        points = xp.broadcast_to(points, (*batch, *points.shape[-2:]))
        pose, trans, betas = (
            namespace(a).broadcast_to(a, (*batch, a.shape[-1])) for a in (pose, trans, betas)
        )
        rows = [query(points[i] - trans[i], pose[i], betas[i]) for i in np.ndindex(*batch)]
        columns = zip(*(self._returned(points, row) for row in rows))
        return [xp.stack(column).reshape(*batch, *column[0].shape) for column in columns]

    def _returned(self, points: AnyArray, answers: tuple[Any, ...]) -> list[AnyArray]:
        """Answers about NumPy points are NumPy arrays, wherever they were worked out."""
        if namespace(points) is np and self._device is not None:
            return [answer.cpu().numpy() for answer in answers]
        return list(answers)

    def _posed(
        self, points: AnyArray, pose: AnyArray, betas: AnyArray, with_rest: bool = False
    ) -> list[AnyArray]:
        """Return the points, world rotations, joints and vertices, where the work is to be done."""
        turns, joints = self.body.bones(pose, np.zeros(3), betas)
        rest = self.body.rest(betas) if with_rest else ()
        if namespace(points) is np and self._device is not None:
            import torch

            points = torch.as_tensor(points, device=self._device)
        return alike(points, turns, joints, self.body.skin(turns, joints, betas), *rest)

    def _learned(self, points: AnyArray, pose: AnyArray, betas: AnyArray) -> tuple[AnyArray]:
        posed = self._posed(points, pose, betas, with_rest=True)
        with one_thread():
            return (self._leap(posed[0].device).field(*posed),)

    def _contains(self, points: AnyArray, pose: AnyArray, betas: AnyArray) -> tuple[AnyArray]:
        points, _, _, vertices = self._posed(points, pose, betas)
        if namespace(points) is np:
            vertices = numbers(vertices, "vertices", 3)  # the rest has been checked
            return (exact.inside(vertices, self.body.faces, np.ascontiguousarray(points)),)
        from motion_synth_ros.occupancy import tensors

        if points.is_cuda:
            return (tensors.contains(vertices, self._tables(points.device)[0], points),)
        inside = exact.contains(vertices.detach().numpy(), self.body.faces, points.detach().numpy())
        return (namespace(points).from_numpy(inside),)

    def _nearest(self, points: AnyArray, pose: AnyArray, betas: AnyArray) -> tuple[AnyArray, ...]:
        points, _, _, vertices = self._posed(points, pose, betas)
        if namespace(points) is np:
            metres, gradient, face = self._tree.nearest(vertices, points)
            return metres, gradient, self.body.face_parts[face]
        from motion_synth_ros.occupancy import tensors

        faces, leaves, parts = self._tables(points.device)
        if points.is_cuda:
            distance, outward, index = tensors.nearest(vertices, faces, leaves, points)
        else:
            found = self._tree.nearest(vertices.detach().numpy(), points.detach().numpy())
            _, distance, outward = alike(points, *found[:2])
            index = faces.new_tensor(found[2])
        if points.requires_grad or vertices.requires_grad:
            distance = tensors.differentiable(distance, outward, vertices[faces[index]], points)
        return distance, outward, parts[index]

    @cached_property
    def _tree(self) -> TriangleTree:
        return TriangleTree(self.body.rest()[0], self.body.faces)

    def _tables_on(self, device: Any) -> list[AnyArray]:
        import torch

        tables = (self.body.faces, self._tree.leaves, self.body.face_parts)
        with torch.inference_mode(False):  # later calls may need gradients
            return [torch.as_tensor(table, device=device).long() for table in tables]
