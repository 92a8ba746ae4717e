# A coarse laser: at the stock one's rate and reach, ray casting slows the simulated robot.
loopback_simulator:
  ros__parameters:
    update_duration: 0.04
    scan_publish_dur: 0.25
    scan_range_max: 3.5
    scan_angle_increment: 0.1
