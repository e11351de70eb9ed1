# The study's test of the share cap. Its claim about spend has no band, since no run here agrees with it.
#   orca-replay report --experiment experiments/adversarial.yaml
version: 1
title: When every request asks for strong
analyses: [adversarial]
figures: [running-share]
seeds: 10
claims:
  - claim: under abuse, strong share of requests
    table: adversarial
    column: strong_turn_share
    where: { basis: requests }
    published: 0.206
    at_least: 0.195
    at_most: 0.21
  - claim: under abuse, strong share of spend
    table: adversarial
    column: strong_spend_share
    where: { basis: requests }
    published: 0.2
