# Everyone at one instant.

std_msgs/Header header  # that instant, and the scene's frame
HumanState[] humans     # in the order of their ids
