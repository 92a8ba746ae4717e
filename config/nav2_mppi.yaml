# MPPI avoids people by keeping to the planner's path. Use with controller:=mppi, or copy into
# your parameters.
controller_server:
  ros__parameters:
    FollowPath:
      plugin: nav2_mppi_controller::MPPIController
      critics: [ConstraintCritic, CostCritic, GoalCritic, GoalAngleCritic, PathAlignCritic,
                PathFollowCritic, PathAngleCritic, PreferForwardCritic]
      CostCritic:
        # More weight does not widen the pass: it makes MPPI stall in front of graded cost.
        cost_weight: 3.81
      PathAlignCritic:
        cost_weight: 14.0
