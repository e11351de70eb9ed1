# The study's sweep of the difficulty threshold.
#   orca-replay report --experiment experiments/threshold.yaml
version: 1
title: The threshold
analyses: [sweep]
grid:
  delta_threshold: "0.35:0.75:0.05"
figures: [sweep]
seeds: 10
claims:
  - claim: escalated at threshold 0.35
    table: sweep
    column: escalated
    where: { value: 0.35 }
    published: 200
    at_least: 200
    at_most: 200
  - claim: escalated at threshold 0.60
    table: sweep
    column: escalated
    where: { value: 0.6 }
    published: 200
    at_least: 200
    at_most: 200
  - claim: escalated at threshold 0.65
    table: sweep
    column: escalated
    where: { value: 0.65 }
    published: 200
    at_least: 197
    at_most: 200
  - claim: by difficulty at threshold 0.75
    table: sweep
    column: by_difficulty
    where: { value: 0.75 }
    published: 23
    at_least: 0
    at_most: 45
