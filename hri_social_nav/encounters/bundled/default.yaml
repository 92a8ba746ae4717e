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
      steps: [19, 22]
      mean: [-1.0]
      covariance:
      - [0.233]
      epsilon: 0.05146
    c2:
      label: starts to pass right
      steps: [19, 22]
      mean: [1.0]
      covariance:
      - [0.233]
      epsilon: 0.05146
    c3:
      label: heads to pass left
      steps: [25, 27]
      mean: [-1.0]
      covariance:
      - [0.165]
      epsilon: 0.03745
    c4:
      label: heads to pass right
      steps: [25, 27]
      mean: [1.0]
      covariance:
      - [0.165]
      epsilon: 0.03745
    c5:
      label: is clear to pass left
      steps: [29, 31]
      mean: [-1.0]
      covariance:
      - [0.126]
      epsilon: 0.03668
    c6:
      label: is clear to pass right
      steps: [29, 31]
      mean: [1.0]
      covariance:
      - [0.126]
      epsilon: 0.03668
    c7:
      label: passes left
      steps: [33, 35]
      mean: [-1.0]
      covariance:
      - [0.113]
      epsilon: 0.048
    c8:
      label: passes right
      steps: [33, 35]
      mean: [1.0]
      covariance:
      - [0.113]
      epsilon: 0.048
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
      steps: [19, 25]
      mean: [-1.0]
      covariance:
      - [0.187]
      epsilon: 0.03338
    c2:
      label: starts to pass right
      steps: [19, 25]
      mean: [1.0]
      covariance:
      - [0.187]
      epsilon: 0.03338
    c3:
      label: is clear to pass left
      steps: [27, 31]
      mean: [-1.0]
      covariance:
      - [0.142]
      epsilon: 0.0222
    c4:
      label: is clear to pass right
      steps: [27, 31]
      mean: [1.0]
      covariance:
      - [0.142]
      epsilon: 0.0222
    c5:
      label: passes left
      steps: [34, 36]
      mean: [-1.0]
      covariance:
      - [0.1]
      epsilon: 0.02321
    c6:
      label: passes right
      steps: [34, 36]
      mean: [1.0]
      covariance:
      - [0.1]
      epsilon: 0.02321
