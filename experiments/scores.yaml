# What the difficulty score sees in the study's corpus. Its text was shaped toward the calibrated figures.
#   orca-replay report --experiment experiments/scores.yaml
version: 1
title: What the score sees
analyses: [main, scores]
figures: [score-by-turn, length-drift, escalation-turns, feature-parts]
seeds: 10
claims:
  - claim: sessions
    table: input
    column: sessions
    published: 400
    origin: fixed
  - claim: turns
    table: input
    column: turns
    published: 3968
    origin: fixed
  - claim: reasoning-hard turns
    table: score_summary
    column: hard_turns
    published: 855
    origin: fixed
  - claim: turn 1 score, latent-hard
    table: score_by_turn
    column: hard_score
    where: { turn: 1 }
    published: 0.21
    origin: calibrated
  - claim: turn 1 score, easy
    table: score_by_turn
    column: easy_score
    where: { turn: 1 }
    published: 0.208
    origin: calibrated
  - claim: mean score of easy turns
    table: score_summary
    column: easy_score
    published: 0.23
    origin: calibrated
  - claim: mean score of hard turns
    table: score_summary
    column: hard_score
    published: 0.719
    origin: calibrated
  - claim: code keywords per 100 characters, hard turns
    table: score_summary
    column: hard_code_density
    published: 1.72
    origin: calibrated
  - claim: turn at which the latent-hard mean crosses the gate
    table: score_summary
    column: gate_crossed_at_turn
    published: 5
    origin: calibrated
  - claim: peak score of failure loops
    table: archetypes
    column: peak_difficulty
    where: { archetype: failure_loop }
    published: 0.262
    origin: calibrated
  - claim: drift of the full score over 25 turns
    table: score_summary
    column: full_score_drift
    published: 0.16
    origin: calibrated
