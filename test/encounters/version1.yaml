# Never edit: every later release must read this file to the same meaning.
version: 1
description: Every key of version 1.
signal:
  kind: walk
  sample_period: 0.5
  start_distance: 6
  channels: [x, y, vx, vy]
formulas:
- name: corridor
  approach_angle: 10
  require:
    all:
    - true
    - moving
    - any:
      - {name: passes left, share: 0.25, require: left}
      - name: passes right
        share: 0.75
        require: {steps: [4, 6], mean: [1, 2.5, 0, 1], covariance: &spread [[0.04, 0, 0, 0], [0, 1, 0, 0], [0, 0, 9, 0], [0, 0, 0, 9]], epsilon: 1e-1}
  where:
    moving:
      label: sets off
      steps: [1, 2]
      mean: [0, 0, 0, 1]
      covariance: [[9, 0, 0, 0], [0, 9, 0, 0], [0, 0, 9, 0], [0, 0, 0, 0.01]]
      epsilon: 0.1
    left: {label: keeps left, steps: [4, 6], mean: [-1, 2.5, 0, 1], covariance: *spread, epsilon: 0.1}
  warning:
    require: {label: veers, steps: [2, 2], mean: [0.5, 1, 0, 1], covariance: *spread, epsilon: 0.5}
