# An example of a grid with claims: how fast escalation's lead goes as text says less about the labels.
#   orca-replay report --experiment experiments/overlap.yaml
version: 1
title: The threshold against the overlap
policies: [escalation]
grid:
  delta_threshold: [0.3, 0.5, 0.7, 0.75]
  corpus.overlap: [0, 0.25, 0.5, 1]
figures: [grid]
seeds: 3
claims:
  - claim: with no overlap, no easy session is escalated
    table: grid
    column: false_alarm_rate
    where: { corpus.overlap: 0, delta_threshold: 0.5 }
    at_most: 0
  - claim: at full overlap, escalation is no better than chance
    table: grid
    column: separation_low
    where: { corpus.overlap: 1 }
    at_most: 0
