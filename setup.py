"""For `pip install .`: the Python API and the command line, without ROS. See pyproject.toml."""

from setuptools import setup

setup()
