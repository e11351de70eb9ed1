# The escalation policy with one thing changed at a time.
#   orca-replay report --experiment experiments/ablations.yaml
version: 1
title: One change at a time
analyses: []
ablations:
  baseline: {}
  own delta threshold: { delta_threshold: 0.55 }
  percentile threshold: { delta_top_percent: 20 }
  measured code cap: { code_cap_percentile: 95 }
  strikes from the response: { strikes: { from_response: true } }
  strong model writes twice as much: { models: { STRONG: { output_multiplier: 2 } } }
  weighted keys: { keys: [7, 2, 1] }
  no pastes: { corpus: { pastes: false } }
  score the full transcript: { trigger_score: full }
  explicit asks alone: { triggers: [explicit] }
  difficulty alone: { triggers: [difficulty] }
  strikes alone: { triggers: [strikes] }
