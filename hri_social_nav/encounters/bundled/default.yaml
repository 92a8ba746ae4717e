# Formulas for hri_social_nav. To read them in words: hri-social-nav show FILE
# Lengths are in metres, and sample_period is in metres of approach.
version: 1
description: How people pass a robot, learned from NavWareSet (Brayan, Deng, Alves Neto, Okunevich,
  Krajnik, Bremond and Yan).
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
    - any:
      - {name: passes left, share: 0.5, require: c7}
      - {name: passes right, share: 0.5, require: c8}
  where:
    c1:
      label: starts to pass left
      steps: [20, 22]
      mean: [-1.0]
      covariance:
      - [0.192]
      epsilon: 0.03015
    c2:
      label: starts to pass right
      steps: [20, 22]
      mean: [1.0]
      covariance:
      - [0.192]
      epsilon: 0.03015
    c3:
      label: heads to pass left
      steps: [25, 27]
      mean: [-1.0]
      covariance:
      - [0.109]
      epsilon: 0.00747
    c4:
      label: heads to pass right
      steps: [25, 27]
      mean: [1.0]
      covariance:
      - [0.109]
      epsilon: 0.00747
    c5:
      label: is clear to pass left
      steps: [29, 31]
      mean: [-1.0]
      covariance:
      - [0.1]
      epsilon: 0.02553
    c6:
      label: is clear to pass right
      steps: [29, 31]
      mean: [1.0]
      covariance:
      - [0.1]
      epsilon: 0.02553
    c7:
      label: passes left
      steps: [33, 35]
      mean: [-1.0]
      covariance:
      - [0.1]
      epsilon: 0.03411
    c8:
      label: passes right
      steps: [33, 35]
      mean: [1.0]
      covariance:
      - [0.1]
      epsilon: 0.03411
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
    - any:
      - {name: passes left, share: 0.5, require: c7}
      - {name: passes right, share: 0.5, require: c8}
  where:
    c1:
      label: starts to pass left
      steps: [14, 25]
      mean: [-1.0]
      covariance:
      - [0.112]
      epsilon: 0.00855
    c2:
      label: starts to pass right
      steps: [14, 25]
      mean: [1.0]
      covariance:
      - [0.112]
      epsilon: 0.00855
    c3:
      label: is clear to pass left
      steps: [21, 31]
      mean: [-1.0]
      covariance:
      - [0.1]
      epsilon: 0.015
    c4:
      label: is clear to pass right
      steps: [21, 31]
      mean: [1.0]
      covariance:
      - [0.1]
      epsilon: 0.015
    c5:
      label: still heads to pass left
      steps: [28, 31]
      mean: [-1.0]
      covariance:
      - [0.101]
      epsilon: 0.00313
    c6:
      label: still heads to pass right
      steps: [28, 31]
      mean: [1.0]
      covariance:
      - [0.101]
      epsilon: 0.00313
    c7:
      label: passes left
      steps: [33, 35]
      mean: [-1.0]
      covariance:
      - [0.1]
      epsilon: 0.03411
    c8:
      label: passes right
      steps: [33, 35]
      mean: [1.0]
      covariance:
      - [0.1]
      epsilon: 0.03411
