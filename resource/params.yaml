# An example for params_file:=. `/**` gives the values to all the nodes, which must agree.
/**:
  ros__parameters:
    frame_id: map
    device: cpu
    method: exact
    voxel_size: 0.05
