"""The bench's peer: a process that offers one service with no payload, and does no work."""

import sys

import rclpy
from rclpy.executors import SingleThreadedExecutor
from rclpy.signals import SignalHandlerOptions
from std_srvs.srv import Empty

if __name__ == "__main__":
    rclpy.init(args=[], signal_handler_options=SignalHandlerOptions.NO)
    node = rclpy.create_node("empty_service")
    node.create_service(Empty, sys.argv[1], lambda _, response: response)
    executor = SingleThreadedExecutor()
    executor.add_node(node)
    executor.spin()
