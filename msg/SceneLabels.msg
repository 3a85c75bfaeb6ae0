# What the labels of `scene/cloud` mean. It may be sent before or after the cloud.

std_msgs/Header header  # not read: the newest labels go with the newest cloud
uint32[] ids            # label ids; a point whose id is not here is unlabelled
string[] names          # the name of each id, such as "sofa"
uint32[] point_labels   # one id for each point, row by row; empty when the cloud has a `label` field
