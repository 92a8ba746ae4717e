# Formulas for hri_social_nav. To read them in words: hri-social-nav show FILE
# Lengths are in metres, and sample_period is in seconds.
version: 1
description: Eq. 6 of Linard, Torre, Steen, Leite and Tumova (2021), as published. It describes walks
  in their game, which start 43 m from the robot, and accepts no real pass.
signal:
  kind: walk
  sample_period: 0.1
  start_distance: 43.0
  channels: [x, y]
formulas:
- name: linard2021
  approach_angle: 0.0
  require:
    any:
    - name: passes left
      require:
        all: [c1, c2, c3, c4, c5]
    - name: passes right
      require:
        all: [c1, c2, c6, c4, c5]
  where:
    c1:
      label: sets off
      steps: [1, 10]
      mean: [0.019, 1.226]
      covariance:
      - [0.022, 0.01]
      - [0.01, 0.769]
      epsilon: 0.46
    c2:
      label: walks towards the robot
      steps: [11, 50]
      mean: [0.266, 16.154]
      covariance:
      - [0.959, 0.401]
      - [0.401, 45.024]
      epsilon: 0.26
    c3:
      label: passes on the left
      steps: [51, 55]
      mean: [-1.28, 28.359]
      covariance:
      - [0.284, 0.153]
      - [0.153, 0.548]
      epsilon: 0.301
    c4:
      label: heads for the goal
      steps: [56, 103]
      mean: [0.284, 38.727]
      covariance:
      - [0.588, -0.002]
      - [-0.002, 11.038]
      epsilon: 0.29
    c5:
      label: is at the goal
      steps: [104, 114]
      mean: [0.277, 40.827]
      covariance:
      - [0.53, 0.039]
      - [0.039, 0.189]
      epsilon: 0.385
    c6:
      label: passes on the right
      steps: [51, 55]
      mean: [1.273, 28.036]
      covariance:
      - [0.39, 0.221]
      - [0.221, 4.756]
      epsilon: 0.557
