"""Reading and answering the fields that Synthesize, Perform and GenerateKeypoints share."""

from dataclasses import replace
from typing import Any

import numpy as np
from geometry_msgs.msg import PoseStamped

from motion_synth_ros import msg
from motion_synth_ros.body.model import Body
from motion_synth_ros.errors import BadRequest
from motion_synth_ros.goals.keypoints import Keypoints
from motion_synth_ros.goals.reading import describe
from motion_synth_ros.goals.request import Request
from motion_synth_ros.language.step_files import steps_from_json
from motion_synth_ros.ros import convert
from motion_synth_ros.ros.frames import Frames
from motion_synth_ros.synthesizer import Plan
from motion_synth_ros.world.clock import frame_at
from motion_synth_ros.world.errand import DEFAULT_ID, Order


def read_start(message: PoseStamped, frames: Frames) -> tuple[float, float, float] | None:
    """Read x, y and yaw in the scene; None when the frame is empty."""
    if message.header.frame_id:
        (x, y, _), yaw = frames.pose(message, "start")
        return float(x), float(y), yaw
    if convert.xyz(message.pose.position).any():
        raise BadRequest("`start` has a position but no frame; set start.header.frame_id.")
    return None


def read_sentence(message: Any, frames: Frames, **more: Any) -> Order:
    """Read who is to do what, from where. `more` are further fields of the `Request`."""
    request = Request(
        message.text,
        steps=steps_from_json(message.steps_json) if message.steps_json else (),
        skip_unknown=message.skip_unknown,
        start=read_start(message.start, frames),
        seed=message.seed,
        **more,
    )
    return Order(request, message.human_id or DEFAULT_ID)


def read_goal(message: Any, frames: Frames, body: Body) -> Order:
    """Read a Synthesize request or a Perform goal."""
    after, seed_motion = None, message.seed_motion
    if len(seed_motion.poses):
        placement = frames.placement(seed_motion.header.frame_id)
        if placement.shift.any() or not np.allclose(placement.rotation, np.eye(3)):
            raise BadRequest("`seed_motion` is not in the scene's frame; send it as it came.")
        after = convert.read_motion(seed_motion, body)
    order = read_sentence(
        message,
        frames,
        keypoints=[_read_keypoints(keypoints, frames) for keypoints in message.keypoints],
        begin=message.begin,
        after=after,
        **read_build(message),
    )
    not_before = frame_at(convert.nanoseconds(message.start_time))
    return replace(order, not_before=not_before, keeps_engine=not message.engine)


def read_build(message: Any) -> dict[str, Any]:
    """Read a person's betas, speed and engine, as keywords."""
    return {
        "betas": message.betas or None,
        "speed": round(message.speed, 6) or None,  # float32 would take a limit past itself
        "engine": message.engine or Request.engine,
    }


def tell_reading(answer: Any, plan: Plan, frame_id: str) -> None:
    """Say in an answer what was understood, and what was skipped."""
    answer.steps, answer.understood = convert.steps(plan, frame_id), describe(plan)
    answer.skipped = list(plan.reading.skipped)


def _read_keypoints(message: msg.Keypoints, frames: Frames) -> Keypoints:
    positions = np.reshape([convert.xyz(position) for position in message.positions], (-1, 3))
    placement = frames.placement(message.header.frame_id)
    return Keypoints(tuple(message.joints), placement(positions), message.action)
