# T frames of one person's motion, as SMPL parameters. They replace that person's frames from the
# stamp on, and the last pose holds until another revision comes.

std_msgs/Header header      # the time of frame 0, and the scene's frame
string human_id             # whose
uint32 revision             # counts this person's changes from 1; 0: not played
bool complete               # false while more frames for the same goal are being made
string body                 # "name:hash" of the body model; betas mean nothing to another
float32 fps                 # frames a second
geometry_msgs/Point origin  # m; add it to trans and joints. Zero unless they lie over 1 km out
float32[] betas             # 10 shape coefficients, in standard deviations
float32[] poses             # T x 72, rad: an axis-angle vector for each joint; the root's is in the frame
float32[] trans             # T x 3, m: SMPL's translation; the pelvis is at trans + its rest place
float32[] joints            # T x 24 x 3, m: SMPL's joints, the pelvis first
uint8[] holding             # T: the hands that hold something, 1 for the left plus 2 for the right
ActionSegment[] segments    # in order; they cover all T frames
uint32 arrival              # tells apart people who have had this id; see Roster. 0: not played
