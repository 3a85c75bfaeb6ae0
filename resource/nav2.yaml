# People in Nav2's costmaps. Merge these into your nav2_params.yaml, keeping your own layers in
# `plugins`, with inflation_layer last. Change base_link if your robot_frame is another.

local_costmap:
  local_costmap:
    ros__parameters:
      plugins: [voxel_layer, people_layer, inflation_layer]
      # A layer of their own: the clearing scan would wipe what the robot's sensors have marked.
      people_layer:
        plugin: nav2_costmap_2d::ObstacleLayer
        combination_method: 1  # the larger cost wins
        # Heights are in the costmap's frame, and these let every floor level through.
        min_obstacle_height: -1000.0
        max_obstacle_height: 1000.0
        observation_sources: people clearing
        people:
          topic: /motion_synth/obstacles/points
          data_type: PointCloud2
          sensor_frame: base_link  # ranges count from here, and it has to lie on the costmap
          marking: true
          clearing: false
          min_obstacle_height: -1000.0
          max_obstacle_height: 1000.0
          obstacle_max_range: 10.0  # less than is cleared, so driving off leaves no marks
        clearing:
          topic: /motion_synth/obstacles/clearing
          data_type: LaserScan
          marking: false
          clearing: true
          inf_is_valid: true
          min_obstacle_height: -1000.0
          max_obstacle_height: 1000.0
          raytrace_max_range: 15.0
      # To steer clear of where people will be, add forecast_layer to `plugins`, and uncomment:
      # use_maximum: true
      # trinary_costmap: false
      forecast_layer:
        plugin: nav2_costmap_2d::StaticLayer  # only for a rolling window: it would resize any other
        map_topic: /motion_synth/forecast
        map_subscribe_transient_local: false

global_costmap:
  global_costmap:
    ros__parameters:
      plugins: [static_layer, obstacle_layer, people_layer, inflation_layer]
      people_layer:  # the same again, since ROS reads no YAML aliases
        plugin: nav2_costmap_2d::ObstacleLayer
        combination_method: 2  # unknown space stays unknown. Humble has no 2: give it 1
        min_obstacle_height: -1000.0
        max_obstacle_height: 1000.0
        observation_sources: people clearing
        people:
          topic: /motion_synth/obstacles/points
          data_type: PointCloud2
          sensor_frame: base_link
          marking: true
          clearing: false
          min_obstacle_height: -1000.0
          max_obstacle_height: 1000.0
          obstacle_max_range: 10.0
        clearing:
          topic: /motion_synth/obstacles/clearing
          data_type: LaserScan
          marking: false
          clearing: true
          inf_is_valid: true
          min_obstacle_height: -1000.0
          max_obstacle_height: 1000.0
          raytrace_max_range: 15.0
