# The study's first corpus, whose hard turns had no pasted dumps or source.
#   orca-replay report --experiment experiments/no-pastes.yaml
version: 1
title: Hard turns without their pastes
corpus: { pastes: false }
figures: [cost-and-coverage]
seeds: 10
claims:
  - claim: peak score without pastes
    table: archetypes
    column: peak_difficulty
    published: 0.658
    origin: calibrated
  - claim: escalated by difficulty without pastes
    table: latency
    column: sessions
    where: { trigger: difficulty }
    published: 0
    at_least: 0
    at_most: 0
