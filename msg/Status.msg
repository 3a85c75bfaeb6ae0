# Whether the synthesizer can take goals, and what it lacks.

std_msgs/Header header  # when it last changed, and the scene's frame
bool ready              # a scene is loaded
uint8 code              # see Code.msg: what is wrong with the newest scene, even if an older one serves
string message          # "Ready: ...", or what is missing and the remedy
string body             # "name:hash" of the body model
uint32 points           # in the scene
string[] objects        # the label of each object in the scene that has one
uint8 goal_code         # see Code.msg: how the last sentence on `goal`, or click in RViz, fared
string goal_message     # why it was refused
string goal_understood  # its steps in one line; empty after a refusal
