# One step of a request, as it was understood.

string action       # go, sit, lie, reach, ...
string clause       # the words that it came from
string object       # the scene's label of the object that was chosen; empty when there is none
Keypoints keypoints # no joints when the step has none
