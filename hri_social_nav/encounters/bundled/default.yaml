# Formulas for hri_social_nav. To read them in words: hri-social-nav show FILE
# Lengths are in metres, and sample_period is in metres of approach.
version: 1
description: Learned from 370 passes.
signal:
  kind: approach
  sample_period: 0.1
  start_distance: 4.0
  channels: [clearance]
formulas:
- name: head_on
  approach_angle: 0.0
  require:
    all:
    - any:
      - {name: passes left, share: 0.5, require: c1}
      - {name: passes right, share: 0.5, require: c2}
    - any:
      - {name: passes left, share: 0.5, require: c3}
      - {name: passes right, share: 0.5, require: c4}
    - any:
      - {name: passes left, share: 0.5, require: c5}
      - {name: passes right, share: 0.5, require: c6}
  where:
    c1:
      label: starts to pass left
      steps: [19, 22]
      mean: [-1.0]
      covariance:
      - [0.284]
      epsilon: 0.07993
    c2:
      label: starts to pass right
      steps: [19, 22]
      mean: [1.0]
      covariance:
      - [0.284]
      epsilon: 0.07993
    c3:
      label: is clear to pass left
      steps: [26, 29]
      mean: [-1.0]
      covariance:
      - [0.166]
      epsilon: 0.04513
    c4:
      label: is clear to pass right
      steps: [26, 29]
      mean: [1.0]
      covariance:
      - [0.166]
      epsilon: 0.04513
    c5:
      label: passes left
      steps: [32, 36]
      mean: [-1.0]
      covariance:
      - [0.12]
      epsilon: 0.04993
    c6:
      label: passes right
      steps: [32, 36]
      mean: [1.0]
      covariance:
      - [0.12]
      epsilon: 0.04993
- name: crossing
  approach_angle: 90.0
  require:
    all:
    - any:
      - {name: passes left, share: 0.5, require: c1}
      - {name: passes right, share: 0.5, require: c2}
    - any:
      - {name: passes left, share: 0.5, require: c3}
      - {name: passes right, share: 0.5, require: c4}
    - any:
      - {name: passes left, share: 0.5, require: c5}
      - {name: passes right, share: 0.5, require: c6}
  where:
    c1:
      label: starts to pass left
      steps: [20, 25]
      mean: [-1.0]
      covariance:
      - [0.265]
      epsilon: 0.08086
    c2:
      label: starts to pass right
      steps: [20, 25]
      mean: [1.0]
      covariance:
      - [0.265]
      epsilon: 0.08086
    c3:
      label: is clear to pass left
      steps: [27, 31]
      mean: [-1.0]
      covariance:
      - [0.194]
      epsilon: 0.03993
    c4:
      label: is clear to pass right
      steps: [27, 31]
      mean: [1.0]
      covariance:
      - [0.194]
      epsilon: 0.03993
    c5:
      label: passes left
      steps: [32, 36]
      mean: [-1.0]
      covariance:
      - [0.106]
      epsilon: 0.00962
    c6:
      label: passes right
      steps: [32, 36]
      mean: [1.0]
      covariance:
      - [0.106]
      epsilon: 0.00962
