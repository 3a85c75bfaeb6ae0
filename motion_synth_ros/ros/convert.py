"""Between messages and arrays. A NumPy scalar in a float field can abort the process, so every
number passes through here.
"""

import array
import math
from typing import TYPE_CHECKING, Any

import numpy as np
from builtin_interfaces.msg import Time
from geometry_msgs.msg import Point, Pose, PoseStamped, Quaternion, Vector3
from nav_msgs.msg import Path
from numpy.typing import ArrayLike
from scipy.spatial.transform import Rotation
from std_msgs.msg import Header

from motion_synth_ros import msg
from motion_synth_ros.arrays import FLOAT32_REACH, Array
from motion_synth_ros.body.files import BETAS
from motion_synth_ros.body.model import Body
from motion_synth_ros.errors import BadRequest, WrongBody
from motion_synth_ros.motion.motion import FPS, Motion
from motion_synth_ros.world.clock import frame_at, time_of
from motion_synth_ros.world.timeline import Revision

if TYPE_CHECKING:
    from motion_synth_ros.synthesizer import Plan


def packed(values: ArrayLike, code: str = "f") -> "array.array[Any]":
    """Values, flat, as the typed array of a message's field: 200 times faster than a list."""
    result = array.array(code)
    result.frombytes(np.asarray(values, code).tobytes())
    return result


def rows(field: Any, name: str, *shape: int) -> Array:
    """A flat field as finite float64 rows of a shape."""
    values = np.asarray(field, np.float64)
    if values.size % math.prod(shape):
        size = " x ".join(map(str, shape))
        raise BadRequest(f"`{name}` has {values.size} numbers; give a multiple of {size}.")
    if not np.isfinite(values).all():
        raise BadRequest(f"`{name}` holds NaN or infinity; give finite numbers.")
    return values.reshape(-1, *shape)


def xyz(message: Any) -> Array:
    """A Point or a Vector3 as (3,)."""
    return np.array([message.x, message.y, message.z])


def point(values: ArrayLike) -> Point:
    """(3,) as a Point."""
    return Point(**dict(zip("xyz", np.asarray(values, float).tolist())))


def vector(values: ArrayLike) -> Vector3:
    """(3,) as a Vector3."""
    return Vector3(**dict(zip("xyz", np.asarray(values, float).tolist())))


def pose(position: ArrayLike, quaternion: ArrayLike = (0, 0, 0, 1)) -> Pose:
    """(3,) and x, y, z, w as a Pose."""
    turn = Quaternion(**dict(zip("xyzw", np.asarray(quaternion, float).tolist())))
    return Pose(position=point(position), orientation=turn)


def standing(position: ArrayLike, yaw: float) -> Pose:
    """An upright Pose."""
    return pose(position, (0, 0, np.sin(yaw / 2), np.cos(yaw / 2)))


def rotations(quaternions: list[Quaternion]) -> Array:
    """N Quaternions as (N, 3, 3). All zeros, as in a message written by hand, means no turn."""
    values = rows([(q.x, q.y, q.z, q.w) for q in quaternions], "orientation", 4)
    values[~values.any(1), 3] = 1
    return np.asarray(Rotation.from_quat(values).as_matrix())


def nanoseconds(stamp: Time) -> int:
    """A stamp as one number."""
    return int(stamp.sec * 10**9 + stamp.nanosec)


def header(time: int, frame_id: str) -> Header:
    """A Header for a time in nanoseconds."""
    seconds, rest = divmod(time, 10**9)
    return Header(stamp=Time(sec=seconds, nanosec=rest), frame_id=frame_id)


def origin_near(place: Array) -> Array:
    """The origin (3,) from which float32 offsets around a place lose no precision."""
    return np.round(place) if np.abs(place).max() > FLOAT32_REACH else np.zeros(3)


def trajectory(
    revision: Revision, frame_id: str, lag: int = 0, arrival: int = 0
) -> msg.HumanTrajectory:
    """A revision as a message, for a ROS clock that is `lag` frames behind its own."""
    motion = revision.motion
    origin = origin_near(motion.trans[0])
    return msg.HumanTrajectory(
        header=header(time_of(revision.first - lag), frame_id),
        human_id=revision.human_id,
        revision=revision.number,
        arrival=arrival,
        complete=revision.complete,
        body=motion.body,
        fps=float(FPS),
        origin=point(origin),
        betas=packed(motion.betas),
        poses=packed(motion.poses),
        trans=packed(motion.trans - origin),
        joints=packed(motion.joints - origin),
        holding=packed(motion.holding, "B"),
        segments=[
            msg.ActionSegment(action=action, first=first, count=end - first)
            for action, first, end in motion.segments()
        ],
    )


def read_motion(message: msg.HumanTrajectory, body: Body) -> Motion:
    """The frames of a trajectory, which must have been made for `body`."""
    if message.body != body.identity:
        raise WrongBody(
            f"The trajectory is for the body '{message.body}', not '{body.identity}'; "
            "start every node with the same `body`."
        )
    poses, counts = rows(message.poses, "poses", 72), [run.count for run in message.segments]
    if message.fps != FPS or len(message.betas) != BETAS or not 0 < len(poses) == sum(counts):
        raise BadRequest(
            f"A trajectory needs fps {FPS}, {BETAS} betas, and frames that its segments cover."
        )
    origin = xyz(message.origin)
    return Motion(
        poses,
        rows(message.trans, "trans", 3) + origin,
        rows(message.joints, "joints", 24, 3) + origin,
        np.repeat([run.action for run in message.segments], counts),
        rows(message.betas, "betas", BETAS)[0],
        body.identity,
        body.pose_width,
        np.array(message.holding, np.uint8),
    )


def read_revision(message: msg.HumanTrajectory, body: Body) -> Revision:
    """Undo `trajectory`."""
    first, motion = round(frame_at(nanoseconds(message.header.stamp))), read_motion(message, body)
    return Revision(message.human_id, message.revision, first, motion, message.complete)


def steps(plan: "Plan", frame_id: str) -> list[msg.Step]:
    """What a plan's legs do."""
    messages = []
    for leg in plan.legs:
        label = leg.object.label if leg.object else ""
        messages.append(msg.Step(action=leg.step.action, clause=leg.step.clause, object=label))
        if leg.keypoints:
            messages[-1].keypoints = msg.Keypoints(
                header=header(0, frame_id),
                action=leg.keypoints.action,
                joints=[joint.name.lower() for joint in leg.keypoints.joints],
                positions=[point(position) for position in leg.keypoints.positions],
            )
    return messages


def path(routes: list[Any], stamped: Header) -> Path:
    """The planner's paths, one after the other."""
    poses = [
        PoseStamped(header=stamped, pose=standing(place, np.arctan2(tangent[1], tangent[0])))
        for route in routes
        for place, tangent in zip(route.points, route.tangents)
    ]
    return Path(header=stamped, poses=poses)
