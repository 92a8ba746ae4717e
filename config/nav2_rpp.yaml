# Regulated Pure Pursuit keeps to the planner's path, which is what avoids people.
# Use with controller:=rpp, or copy into your parameters.
controller_server:
  ros__parameters:
    FollowPath:
      plugin: nav2_regulated_pure_pursuit_controller::RegulatedPurePursuitController
      # A longer look smooths over a plan that shifts as people move. Shorten it for tight doors.
      lookahead_dist: 0.9
      # It would read social cost as a wall nearby, and linger where it should pass.
      use_cost_regulated_linear_velocity_scaling: false
      # A swerve round a walker should not cost half the speed, nor a turn on the spot.
      regulated_linear_scaling_min_radius: 0.4
      rotate_to_heading_min_angle: 1.6
