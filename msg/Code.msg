# The values of every `code` field. The `message` beside it names the cause and the remedy.

uint8 OK = 0
uint8 BAD_REQUEST = 1     # a field has the wrong length, is not finite, or lies past a limit
uint8 NO_SCENE = 2        # no scene has arrived yet
uint8 BAD_SCENE = 3       # the cloud is empty or unreadable, or has no ground
uint8 UNKNOWN_VERB = 4    # a clause asks for something that people here cannot do
uint8 UNKNOWN_OBJECT = 5  # a clause names something that the scene does not have
uint8 BAD_START = 6       # no body fits at the start
uint8 UNREACHABLE = 7     # no route leads to the goal
uint8 NO_PLACE = 8        # the object offers no free seat, or no room to stand
uint8 BAD_KEYPOINTS = 9   # no pose of the body meets the keypoints
uint8 MOTION_FAILED = 10  # every motion that was drawn failed the check against the scene
uint8 UNKNOWN_PERSON = 11 # no person has this id
uint8 WRONG_BODY = 12     # a motion or a set of weights was made for another body
uint8 BAD_FILE = 13       # a file is missing or unreadable
uint8 CANCELLED = 14      # the goal was cancelled, or a newer one took its place
uint8 INTERNAL = 15       # a fault of ours; the node's log has the traceback
