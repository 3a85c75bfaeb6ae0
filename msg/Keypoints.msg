# Where three or four joints are while one action holds.

std_msgs/Header header           # the frame of the positions; empty: the scene's
string action                    # go, sit, lie or reach; empty: told from the joints
string[] joints                  # SMPL joint names, such as pelvis, left_foot, right_hand
geometry_msgs/Point[] positions  # m, one for each joint
