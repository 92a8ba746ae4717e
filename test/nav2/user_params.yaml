# A small robot's own Nav2 parameters.
controller_server:
  ros__parameters:
    controller_plugins: ["Drive"]
    Drive:
      plugin: "dwb_core::DWBLocalPlanner"
      max_vel_x: 0.26
planner_server:
  ros__parameters:
    planner_plugins: ["GridBased"]
    GridBased:
      plugin: "nav2_navfn_planner::NavfnPlanner"
      tolerance: 1e-1
local_costmap:
  local_costmap:
    ros__parameters:
      update_frequency: 15.0
      global_frame: wheels
      robot_base_frame: chassis
      rolling_window: true
      width: 3
      height: 9
      plugins: ["lidar", "margin"]
      lidar:
        plugin: "nav2_costmap_2d::VoxelLayer"
      margin:
        plugin: "nav2_costmap_2d::InflationLayer"
        inflation_radius: 0.4
global_costmap:
  global_costmap:
    ros__parameters:
      update_frequency: 1.0
      track_unknown_space: True
      plugins: ["walls", "margin"]
      walls:
        plugin: "nav2_costmap_2d::StaticLayer"
      margin:
        plugin: "nav2_costmap_2d::InflationLayer"
