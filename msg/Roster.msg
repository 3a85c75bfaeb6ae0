# Who is in the scene, and where a late subscriber finds what each of them will do.

std_msgs/Header header  # when it last changed, and the scene's frame
uint64 session          # new at each start of the synthesizer, when revisions count from 1 again
string[] human_ids      # everyone
string[] topics         # for each, a latched HumanTrajectory from its last change to its end
uint32[] arrivals       # for each, their number among all who have come in this session, from 1
uint32 last_arrival     # the highest so far; one up to this that is not listed has been removed
