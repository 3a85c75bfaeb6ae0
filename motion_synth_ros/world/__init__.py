"""Several people, and what each of them does when. Nothing here needs ROS."""
