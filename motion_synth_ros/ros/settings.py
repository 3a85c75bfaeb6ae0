"""The nodes' parameters, which are the launch arguments too."""

from dataclasses import dataclass, field
from typing import Any

KINDS = {bool: "true or false", int: "a whole number", float: "a number", str: "text, in quotes"}


def setting(default: str | bool | float, description: str) -> Any:
    """A dataclass field with the text that `--show-args` and `ros2 param describe` print."""
    return field(default=default, metadata={"description": description})


@dataclass(frozen=True)
class Settings:
    """Every node takes all of these, so that one parameter file serves them all."""

    scene: str = setting("", "a cloud, mesh, world, bag or map; otherwise the topics give it")
    labels: str = setting("", "a label table, or nyu40 or s3dis; otherwise STEM.labels.json")
    point_labels: str = setting("", "a file with the label of each point of `scene`")
    boxes: str = setting("", "a file of named boxes that label `scene`")
    up: str = setting("", "the cloud's upward axis, such as y or -z, if it is not z")
    unit: str = setting("", "the cloud's unit, such as mm or ft, if it is not metres")
    scene_topic: str = setting("", "the topic of the cloud, when `scene` is a bag")
    scenario: str = setting("", "a scenario file, or crossing, head-on, doorway or group")
    robot_frame: str = setting("", "the TF frame of a robot for people to react to")
    robot_odom: str = setting("", "the topic of its nav_msgs/Odometry, instead of `robot_frame`")
    robot_radius: float = setting(0.3, "metres, of a disc that holds the robot")
    report: str = setting("", "a JSON file to write the robot's score to")
    demo: bool = setting(False, "load the demo flat and send a person through it")
    body: str = setting("", "an SMPL, SMPL+H or SMPL-X model file; otherwise the open body")
    pose_prior: str = setting("", "a VPoser v2 checkpoint; otherwise the shipped prior")
    weights: str = setting("", "a folder of networks from `motion-synth train`; else the shipped")
    leap_weights: str = setting("", "a file from `motion-synth train leap`; otherwise the shipped")
    device: str = setting("auto", "where the networks run: auto, cpu or cuda")
    frame_id: str = setting("map", "the scene's frame, with z up")
    method: str = setting("exact", "the usual occupancy method: exact or leap")
    voxel_size: float = setting(0.05, "metres, of the voxels on the `occupancy` topic")
    forecast_horizon: float = setting(3.0, "seconds that `forecast` and each `path` look ahead")
    collision_topic: str = setting("/collision_object", "where MoveIt takes collision objects")
    collision_shape: str = setting("capsules", "of collision objects: capsules or boxes")
    collision_margin: float = setting(0.05, "metres around the skin, in collision objects")
    collision_window: float = setting(0.0, "seconds of coming motion that collision objects hold")
    scan_topic: str = setting("/scan", "the robot's LaserScan, to which `merged_scan` adds people")
    sensor_rate: float = setting(10.0, "Hz, of the simulated lidar and camera")
    sensor_range: float = setting(30.0, "metres that the simulated lidar and camera see")
    lidar_frame: str = setting("laser", "the TF frame of the simulated lidar, x forward")
    lidar_beams: int = setting(720, "rays in one turn of the lidar")
    lidar_rings: int = setting(16, "rings in `lidar/points`")
    lidar_fov: float = setting(0.52, "radians from the lowest ring to the highest")
    camera_frame: str = setting("camera_depth_optical_frame", "of the depth camera, z forward")
    camera_width: int = setting(320, "pixels")
    camera_height: int = setting(240, "pixels")
    camera_fov: float = setting(1.2, "radians from the camera's left edge to its right")
