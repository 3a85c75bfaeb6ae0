"""A robot crosses the demo flat among three people, and waits wherever that gets it there soonest.

./run ros demo:=true
./run python examples/cross_the_flat.py            # with --blind, it asks nothing
"""

import argparse

import numpy as np
import rclpy

from motion_synth_ros.ros import convert
from motion_synth_ros.ros.client import MotionClient

START, GOAL = (1.3, 3.6), (8.3, 3.3)
RADIUS, HEIGHT, SPEED = 0.22, 1.0, 0.8  # metres, metres, m/s
MARGIN = 0.1  # metres to keep from anyone
STEP = 0.25  # seconds between the samples of a plan
LONGEST_WAIT = 48  # steps
PEOPLE = {
    "ben": ((3.9, 1.6, 1.6), "sit on the sofa"),
    "cleo": ((6.3, 4.4, 0.0), "go to the wardrobe"),
    "ann": ((8.6, 3.3, 3.1), "wait for 3 seconds, then go to the refrigerator"),
}


def capsules(plans):
    """The robot as one upright capsule (..., 1, 2, 3) at each of its places (..., 3)."""
    return plans[..., None, None, :] + [[0, 0, RADIUS], [0, 0, HEIGHT]]


def replan(client, route, now):
    """The soonest way along `route` (N, 3) with one stop that keeps clear, or else the clearest."""
    steps = np.arange(len(route) + LONGEST_WAIT)
    stops = [(0, 0)] + [
        (at, n) for n in range(2, LONGEST_WAIT, 2) for at in range(0, len(route), 3)
    ]
    plans = np.array(
        [route[(steps - (steps - at).clip(0, n)).clip(max=len(route) - 1)] for at, n in stops]
    )
    answer = client.check_capsules(STEP * steps, capsules(plans), RADIUS, now)
    clearance = np.reshape(answer.clearance, (len(plans), -1)).min(1)
    best = np.minimum(clearance, MARGIN).argmax()
    return plans[best, : len(route) + stops[best][1]]


def cross(client, blind=False):
    """Drive, and return the ROS times (N,) in nanoseconds and the places (N, 3) of the robot."""
    route = client.plan_path(START, GOAL)
    plan = np.vstack([route[: -1 : round(SPEED * STEP / 0.05)], route[-1]])
    for name, (place, sentence) in PEOPLE.items():
        made = client.synthesize(sentence, human_id=name, start=client.place(*place)).trajectory

    now, times, places, checked = convert.nanoseconds(made.header.stamp), [], [], None
    while len(plan):
        client.sleep_until(now)
        news = client.query([])  # anyone can get a new goal at any time, and a new revision with it
        if not blind and checked != (news.human_ids, news.revisions):
            checked = (news.human_ids, news.revisions)
            ahead = STEP * np.arange(len(plan))
            if min(client.check_capsules(ahead, capsules(plan), RADIUS, now).clearance) < MARGIN:
                moves = np.r_[True, np.diff(plan, axis=0).any(1)]
                plan = replan(client, plan[moves], now)
        times.append(now)
        places.append(plan[0])  # a real robot is sent to plan[1] here
        plan, now = plan[1:], now + round(STEP * 1e9)
    return np.array(times), np.array(places)


def main():
    parser = argparse.ArgumentParser(description="Cross the demo flat among people.")
    parser.add_argument("--blind", action="store_true", help="do not use check_trajectory")
    blind = parser.parse_args().blind
    rclpy.init()
    client = MotionClient(rclpy.create_node("cross_the_flat"))
    client.wait(lambda: client.status.ready)
    times, places = cross(client, blind)
    seconds = (times - times[0]) / 1e9
    driven = client.check_capsules(seconds, capsules(places), RADIUS, int(times[0]))
    if driven.collides:
        print(f"Ran into {driven.human_id} ({driven.part}) after {driven.time:.1f} s.")
    else:
        print(
            f"Arrived after {seconds[-1]:.1f} s, {min(driven.clearance):.2f} m clear of everyone."
        )


if __name__ == "__main__":
    main()
