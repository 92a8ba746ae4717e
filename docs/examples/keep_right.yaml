version: 1
description: People keep to their right, and leave half a metre.
signal:
  kind: approach
  sample_period: 0.1
  start_distance: 4
  channels: [clearance]
formulas:
- name: keep right
  require:
    all: [early, late]
  where:
    # An epsilon of 0.3173 is one standard deviation: here 1 +- 0.8 m and 1 +- 0.5 m.
    early: {label: moves right, steps: [15, 20], mean: [1], covariance: [[0.64]], epsilon: 0.3173}
    late: {label: leaves room, steps: [28, 30], mean: [1], covariance: [[0.25]], epsilon: 0.3173}
