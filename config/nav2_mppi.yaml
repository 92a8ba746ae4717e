# MPPI avoids people by keeping to the planner's path. Use with controller:=mppi, or copy into
# your parameters.
controller_server:
  ros__parameters:
    FollowPath:
      plugin: nav2_mppi_controller::MPPIController
      # Among walkers the plan shifts every second. Stock MPPI turns too slowly to follow, and reverses.
      vx_min: 0.0
      vx_std: 0.35
      wz_std: 0.9
      critics: [ConstraintCritic, CostCritic, GoalCritic, GoalAngleCritic, PathAlignCritic,
                PathFollowCritic, PathAngleCritic, PreferForwardCritic]
      CostCritic:
        # More weight does not widen the pass: it makes MPPI stall in front of graded cost.
        cost_weight: 3.81
      PathAlignCritic:
        cost_weight: 14.0
      PathAngleCritic:
        cost_weight: 6.0
        max_angle_to_furthest: 0.6
