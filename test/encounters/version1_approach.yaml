# Never edit: every later release must read this file to the same meaning.
version: 1
signal: {kind: approach, sample_period: 0.2, start_distance: 5, channels: [clearance]}
formulas:
- name: keep right
  require: {label: gives half a metre, steps: [15, 17], mean: [1], covariance: [[0.25]], epsilon: 0.3173}
