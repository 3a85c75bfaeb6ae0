"""Starts the nodes. `--show-args` lists the arguments."""

from launch import LaunchDescription
from launch.actions import DeclareLaunchArgument, OpaqueFunction, Shutdown
from launch_ros.actions import Node

from motion_synth_ros.ros.launching import declarations, programs


def nodes(context):
    given = {name: context.launch_configurations[name] for name, _, _ in declarations()}
    return [
        Node(
            package=program.package,
            executable=program.executable,
            namespace=program.namespace,
            arguments=program.arguments,
            ros_arguments=program.ros_arguments,
            output="screen",
            on_exit=Shutdown() if program.essential else None,
        )
        for program in programs(given)
    ]


def generate_launch_description():
    arguments = [
        DeclareLaunchArgument(name, default_value=default, description=description)
        for name, default, description in declarations()
    ]
    return LaunchDescription([*arguments, OpaqueFunction(function=nodes)])
