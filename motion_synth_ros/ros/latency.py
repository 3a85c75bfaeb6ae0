"""Times `query_occupancy` on running nodes, in turn with an empty service in another process."""

import sys
import time
from typing import Any, NamedTuple

import numpy as np
from std_srvs.srv import Empty

from motion_synth_ros import srv
from motion_synth_ros.arrays import Array
from motion_synth_ros.body.model import Body
from motion_synth_ros.motion.motion import FPS
from motion_synth_ros.occupancy.between import state_at
from motion_synth_ros.occupancy.sampling import in_padded_box
from motion_synth_ros.ros import convert
from motion_synth_ros.ros.client import MotionClient, accepted
from motion_synth_ros.ros.demo import own_nodes, send_flat
from motion_synth_ros.ros.launcher import running
from motion_synth_ros.scene.demo import SENTENCE, START, demo_scene
from motion_synth_ros.world.clock import time_of

POINTS = 1000
_PEER = "/empty_service"
_WALK = "go to the desk"


class Latencies(NamedTuple):
    """One value for each pair of calls."""

    query: Array  # seconds on the wall, from the call to its answer
    empty: Array  # likewise
    inside: Array  # the share of the query's points that were occupied


def measure(calls: int = 1000) -> Latencies:
    """Start the nodes on this machine alone, and time both services while a synthesis runs."""
    peer = [sys.executable, "-m", "motion_synth_ros.ros.empty_service", _PEER]
    with own_nodes() as (client, nodes), running([peer]):
        send_flat(client, demo_scene(), nodes)
        return _race(client, _requests(client, calls))


def _requests(client: MotionClient, calls: int) -> list[Any]:
    """Set someone walking. Each request is for another time between frames, and other points."""
    body, rng = Body.default(), np.random.default_rng(0)
    answer = client.synthesize(_WALK, start=client.place(*START))
    walk, requests = convert.read_revision(answer.trajectory, body), []
    for frame in rng.uniform(0, len(walk.motion) - 1, calls):
        points = in_padded_box(rng, body.vertices(*state_at(walk.motion, frame)[:3]), POINTS)
        header = convert.header(time_of(walk.first) + round(frame / FPS * 1e9), client.frame_id)
        requests.append(srv.QueryOccupancy.Request(header=header, points=convert.packed(points)))
    client.wait(lambda: client.query([]).human_ids, "the occupancy node to hear of the walk")
    return requests


def _race(client: MotionClient, requests: list[Any]) -> Latencies:
    """A pair of calls counts only if one synthesis was under way before it and still is after."""
    empty = client.node.create_client(Empty, _PEER)
    client.wait(empty.service_is_ready, _PEER)
    query = client.service(srv.QueryOccupancy, "query_occupancy")
    synthesize = client.service(srv.Synthesize, "synthesize")
    rows: list[tuple[float, float, float]] = []
    seed = 0
    while len(rows) < len(requests):
        goal = {"text": SENTENCE, "start": client.place(*START), "seed": seed, "plan_only": True}
        load, seed = synthesize.call_async(srv.Synthesize.Request(**goal)), seed + 1
        while len(rows) < len(requests):
            answer, seconds = _timed(client, query, requests[len(rows)])
            baseline = _timed(client, empty, Empty.Request())[1]
            inside = float(np.mean(accepted(answer).occupied))
            if load.done():
                accepted(load.result())
                break
            rows.append((seconds, baseline, inside))
    return Latencies(*np.transpose(rows))


def _timed(client: MotionClient, service: Any, request: Any) -> tuple[Any, float]:
    began = time.perf_counter()
    future = service.call_async(request)
    client.wait(future.done, f"an answer from {service.srv_name}")
    return future.result(), time.perf_counter() - began
