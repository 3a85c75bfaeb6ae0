"""A person fetches a book and holds it out, and a robot's arm reaches for it without touching them.

./run ros demo:=true
./run python examples/hand_over.py
"""

import numpy as np
import rclpy

from motion_synth_ros import Body
from motion_synth_ros.motion.carried import boxes
from motion_synth_ros.ros import convert
from motion_synth_ros.ros.client import MotionClient
from motion_synth_ros.world.clock import time_of

SHOULDER = np.array([3.0, 4.0, 1.0])  # the robot's; its arm is a rod that slides out from here
RADIUS, SPEED = 0.03, 0.3  # of the rod: metres, m/s
GAP = 0.04  # metres from the rod's tip to the book, which a gripper's fingers would span


def hand_over(client):
    """Return the person's revision, and the arm's start time, seconds (S,) and tips (S, 3)."""
    body = Body.default()
    asked = client.synthesize(
        "take a book from the shelf", human_id="giver", start=client.place(4.2, 4.8, 1.0)
    )
    fetch = convert.read_revision(asked.trajectory, body)
    offer = client.keypoints(
        right_wrist=(3.75, 4.1, 1.1), left_ankle=(4.2, 3.9, 0.08), right_ankle=(4.2, 4.1, 0.08)
    )
    fetched = convert.header(time_of(fetch.first + len(fetch.motion)), "").stamp
    asked = client.synthesize(keypoints=[offer], human_id="giver", start_time=fetched)
    offering = convert.read_revision(asked.trajectory, body)
    client.wait(lambda: offering.number in client.query([], human_ids=["giver"]).revisions)

    # The trajectory says where the book will be held; the distance query, where its edge is.
    motion, held_out = offering.motion, time_of(offering.first + len(offering.motion))
    bones = body.bones(motion.poses[-1], motion.trans[-1], motion.betas)
    (book,) = boxes(*bones, motion.holding[-1])
    way = np.linspace(SHOULDER, book.centre, 200)
    distances = np.array(client.query(way, held_out, with_distance=True).distance)
    tips = way[: np.argmax(distances < RADIUS + GAP)]

    # Set out as early as the person's coming motion allows.
    seconds = np.linalg.norm(tips - SHOULDER, axis=1) / SPEED
    rod = np.stack([np.broadcast_to(SHOULDER, tips.shape), tips], 1)[:, None]
    staying = np.r_[seconds, seconds[-1] + 5], np.r_[rod, rod[-1:]]
    for start in range(held_out - round(seconds[-1] * 1e9), held_out + 10**9, 10**8):
        if not client.check_capsules(*staying, RADIUS, start).collides:
            return offering, start, seconds, tips
    raise SystemExit("Someone is in the arm's way.")


def main():
    rclpy.init()
    client = MotionClient(rclpy.create_node("hand_over"))
    client.wait(lambda: client.status.ready)
    _, start, seconds, tips = hand_over(client)
    print(f"The arm sets out in {(start - client.now()) / 1e9:.1f} s, for {tips[-1].round(2)}.")
    client.sleep_until(start + round(seconds[-1] * 1e9))
    print(
        f"Its tip is {client.query(tips[-1], with_distance=True).distance[0] - RADIUS:.3f} m away."
    )


if __name__ == "__main__":
    main()
