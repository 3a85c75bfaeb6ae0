# A run of frames in which a person does one thing.

string action  # idle, walk, transition, ...; sit, lie and reach only while the contact holds
uint32 first   # index of its first frame in the trajectory
uint32 count   # frames
