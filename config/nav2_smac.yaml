# Use with planner:=smac, or copy into your parameters.
planner_server:
  ros__parameters:
    GridBased:
      plugin: nav2_smac_planner::SmacPlanner2D
      # At the default of 1, paths cut through people. Hybrid and Lattice need no change.
      cost_travel_multiplier: 4.0
