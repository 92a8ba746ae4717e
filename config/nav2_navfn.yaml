# NavFn follows graded cost as it comes. Use with planner:=navfn, or copy into your parameters.
planner_server:
  ros__parameters:
    GridBased:
      plugin: nav2_navfn_planner::NavfnPlanner
      use_astar: false
