# The study's headline: five policies on its corpus. Each band is what counts as reproduced.
#   orca-replay report --experiment experiments/policies.yaml
version: 1
title: Five policies
figures: [cost-and-coverage, frontier]
seeds: 10
claims:
  - claim: easy sessions escalated
    table: policies
    column: false_alarm_rate
    where: { policy: escalation }
    published: 0
    at_least: 0
    at_most: 0
  - claim: failure loops escalated by strikes
    table: archetypes
    column: by_strikes
    where: { archetype: failure_loop }
    published: 60
    at_least: 60
    at_most: 60
  - claim: median turn of escalation by strikes
    table: latency
    column: median_turn
    where: { trigger: strikes }
    published: 4
    at_least: 4
    at_most: 4
  - claim: sessions escalated by difficulty
    table: latency
    column: sessions
    where: { trigger: difficulty }
    published: 122
    at_least: 110
    at_most: 134
  - claim: latent-hard sessions escalated
    table: archetypes
    column: by_difficulty
    where: { archetype: latent_hard }
    published: 87
    at_least: 78
    at_most: 96
  - claim: mean latency, difficulty
    table: latency
    column: mean
    where: { trigger: difficulty }
    published: 2
    at_least: 1.5
    at_most: 2.5
  - claim: mean latency, strikes
    table: latency
    column: mean
    where: { trigger: strikes }
    published: 1
    at_least: 1
    at_most: 1
  - claim: dollars per 1,000 sessions, cheap-unpinned
    table: policies
    column: cost_per_1k_sessions
    where: { policy: cheap-unpinned }
    published: 16.64
    at_least: 14.6432
    at_most: 18.6368
  - claim: dollars per 1,000 sessions, cheap
    table: policies
    column: cost_per_1k_sessions
    where: { policy: cheap }
    published: 12.63
    at_least: 11.1144
    at_most: 14.1456
  - claim: dollars per 1,000 sessions, strong
    table: policies
    column: cost_per_1k_sessions
    where: { policy: strong }
    published: 188.3
    at_least: 165.704
    at_most: 210.896
  - claim: dollars per 1,000 sessions, strong-unpinned
    table: policies
    column: cost_per_1k_sessions
    where: { policy: strong-unpinned }
    published: 290.93
    at_least: 256.0184
    at_most: 325.8416
  - claim: saved by pinning, cheap
    table: policies
    column: cost_per_1k_sessions
    where: { policy: cheap }
    saving_against: { policy: cheap-unpinned }
    published: 0.24
    at_least: 0.19
    at_most: 0.29
  - claim: saved by pinning, strong
    table: policies
    column: cost_per_1k_sessions
    where: { policy: strong }
    saving_against: { policy: strong-unpinned }
    published: 0.35
    at_least: 0.3
    at_most: 0.4
  - claim: escalation cost over strong
    table: policies
    column: cost_per_1k_sessions
    where: { policy: escalation }
    over: { policy: strong }
    published: 0.45
    at_least: 0.39
    at_most: 0.51
  - claim: escalation cost over cheap
    table: policies
    column: cost_per_1k_sessions
    where: { policy: escalation }
    over: { policy: cheap }
    published: 6.7
    at_least: 5.7
    at_most: 7.7
  - claim: hard-turn coverage
    table: policies
    column: hard_turn_coverage
    where: { policy: escalation }
    published: 0.67
    at_least: 0.61
    at_most: 0.73
  - claim: share of turns served strong
    table: policies
    column: strong_turn_share
    where: { policy: escalation }
    published: 0.214
    at_least: 0.184
    at_most: 0.244
