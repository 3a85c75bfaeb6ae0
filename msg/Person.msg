# Who someone is, and what they are about.

string human_id          # who
string state             # idle, busy, waiting (for the robot or for someone) or steered
string action            # idle, walk, sit, ...
string goal              # what they were last asked to do
string problem           # why their last goal failed; empty when it did not
geometry_msgs/Pose pose  # m, in the scene's frame: on the ground, facing along its x
float32 speed            # m/s, now
float32[] betas          # 10 shape coefficients, in standard deviations
string engine            # planned or reactive
bool ignores_robot       # false: they go round the robot, or wait for it
