# Who is in the scene, and where a late subscriber finds what each of them will do.

std_msgs/Header header  # when it last changed, and the scene's frame
uint64 session          # new at each start of the synthesizer, when revisions count from 1 again
string[] human_ids      # everyone
string[] topics         # for each, a latched HumanTrajectory from its last change to its end
