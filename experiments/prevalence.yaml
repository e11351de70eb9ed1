# The study's costs, reweighted to other shares of hard sessions.
#   orca-replay report --experiment experiments/prevalence.yaml
version: 1
title: The share of hard sessions
analyses: [prevalence]
prevalences: [0, 0.05, 0.1, 0.2, 0.35, 0.5, 0.75, 1]
figures: [prevalence]
seeds: 10
claims:
  - claim: "5% hard sessions: escalation over cheap"
    table: prevalence
    column: cost_per_1k_sessions
    where: { prevalence: 0.05, policy: escalation }
    over: { policy: cheap }
    published: 1.6
    at_least: 1.4
    at_most: 1.8
  - claim: "5% hard sessions: escalation over strong"
    table: prevalence
    column: cost_per_1k_sessions
    where: { prevalence: 0.05, policy: escalation }
    over: { policy: strong }
    published: 0.12
    at_least: 0.1
    at_most: 0.14
