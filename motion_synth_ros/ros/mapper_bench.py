"""Times requests while a mapper republishes a large cloud every second."""

import time
from collections.abc import Callable
from itertools import count
from typing import NamedTuple

import numpy as np
from sensor_msgs.msg import PointCloud2

from motion_synth_ros import srv
from motion_synth_ros.arrays import Array
from motion_synth_ros.ros import convert
from motion_synth_ros.ros.client import MotionClient
from motion_synth_ros.ros.clouds import write_cloud
from motion_synth_ros.ros.demo import own_node, own_nodes, send_flat
from motion_synth_ros.ros.node import LATCHED
from motion_synth_ros.scene.demo import START, demo_scene

POINTS = 1_000_000
MAPPERS = ("none", "the same cloud", "a new cloud")
_PERIOD = 1.0  # seconds between clouds
_SPREAD = 0.004  # metres by which copies of the flat's points are moved
_PAUSE = 0.13  # seconds between requests, which so fall on every phase of the period
_LEAD_IN = 4.0  # seconds for which a mapper runs before the timing starts
_SENTENCE = "sit on the sofa"


class Waits(NamedTuple):
    """Seconds on the wall from each call to its answer, beside one kind of mapper."""

    route: Array  # `plan_path`
    motion: Array  # `synthesize`
    scenes: int  # that were taken into use meanwhile


def measure(seconds: float = 30.0, points: int = POINTS) -> dict[str, Waits]:
    """Start the nodes on this machine alone, and time them for a while beside each mapper."""
    flat, rng = demo_scene(), np.random.default_rng(0)
    picks = np.arange(points) % len(flat.points)
    cloud = write_cloud(
        convert.header(0, "map"),
        flat.points[picks] + rng.normal(0, _SPREAD, (points, 3)),
        label=flat.labels[picks].astype(np.int32),
    )
    xs, changes = np.frombuffer(cloud.data, np.float32)[::4], count(1)
    with own_nodes() as (client, nodes), own_node("mapper") as mapper:
        send_flat(client, flat, nodes)
        topic = f"{client.prefix}/scene/cloud"
        publisher = mapper.create_publisher(PointCloud2, topic, LATCHED)

        def publish(changed: bool) -> None:
            cloud.header = convert.header(client.now(), "map")
            if changed:
                xs[next(changes)] += _SPREAD
            publisher.publish(cloud)

        client.wait(publisher.get_subscription_count, topic)
        publish(False)
        client.wait(lambda: client.status.points == points, "the large cloud to be taken")
        mappers = (lambda: None, lambda: publish(False), lambda: publish(True))
        return {name: _beside(client, each, seconds) for name, each in zip(MAPPERS, mappers)}


def _beside(client: MotionClient, mapper: Callable[[], None], seconds: float) -> Waits:
    timer = client.node.create_timer(_PERIOD, mapper)
    route = srv.PlanPath.Request(start=client.place(*START), goal=client.place(7, 3))
    calls = (
        lambda: client.call(srv.PlanPath, "plan_path", route),
        lambda: client.synthesize(_SENTENCE, start=client.place(*START), plan_only=True),
    )
    rows: list[list[float]] = []
    stamps, begin = set(), time.monotonic() + _LEAD_IN
    while time.monotonic() < begin + seconds or not rows:
        counts, row = time.monotonic() > begin, [_timed(client, call) for call in calls]
        if counts:
            rows.append(row)
            stamps.add(convert.nanoseconds(client.status.header.stamp))
    client.node.destroy_timer(timer)
    routes, motions = np.transpose(rows)
    return Waits(routes, motions, len(stamps) - 1)


def _timed(client: MotionClient, call: Callable[[], object]) -> float:
    began = time.perf_counter()
    call()
    ended = time.perf_counter()
    client.wait(lambda: time.perf_counter() > ended + _PAUSE)
    return ended - began


def main() -> None:
    """Print the median, the 95th percentile and the worst of each call, in milliseconds."""
    for name, (routes, motions, scenes) in measure().items():
        route, motion = (np.percentile(1000 * t, [50, 95, 100]).round() for t in (routes, motions))
        print(f"{name}: {len(routes)} x plan_path {route}, synthesize {motion}; {scenes} scenes")


if __name__ == "__main__":
    main()
