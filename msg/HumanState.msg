# One person at one instant.

string human_id                 # who
uint32 revision                 # of the trajectory that is playing
string action                   # idle, walk, transition, sit, lie, reach, ...
uint8 holding                   # the hands that hold something, 1 for the left plus 2 for the right
geometry_msgs/Pose pose         # m: between the hips, x forward, z up; the TF frame body_<human_id>
geometry_msgs/Vector3 velocity  # m/s, of the pelvis
geometry_msgs/Point origin      # m; add it to trans and joints
float32[] betas                 # 10 shape coefficients, in standard deviations
float32[] poses                 # 72, rad: as one frame of HumanTrajectory
float32[] trans                 # 3, m
float32[] joints                # 24 x 3, m
