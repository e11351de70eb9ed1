# Checks the study's conclusions as each dial moves, and on traffic that is fitted to public logs.
#   orca-replay report --experiment experiments/conclusions.yaml
version: 1
title: Where the conclusions hold
analyses: []
figures: [conclusions]
seeds: 3
conclusions:
  public_recipe: claude-code
  public_sessions: 400
  public_overlaps: [0, 1]
  other_cheap_models: [claude-sonnet-4-6]
  # `public` says where the public logs lie: a measure of their recipe, or a number.
  dials:
    # This mark is assumed. On the labelled public sets, the study's triggers cannot be told from chance.
    corpus.overlap: { values: [0, 0.05, 0.25, 0.5, 1], public: 1 }
    corpus.opening_tokens: { values: [0, 1000, 3000, 10000, 100000], public: opening_tokens }
    corpus.tool_result_tokens: { values: [0, 100, 300, 3000, 10000], public: growth_tokens }
    corpus.idle_share: { values: [0, 0.1, 0.2, 0.4, 0.8], public: idle_share }
    corpus.idle_minutes:
      { values: [1, 3, 60, 300], public: idle_minutes, with: { corpus: { idle_share: 0.2 } } }
    corpus.easy_turns_before: { values: [0, 5, 15, 40] }
    corpus.easy_turns_after: { values: [0, 2, 5, 15], with: { corpus: { idle_share: 0.04 } } }
    corpus.sessions: { values: [50, 100, 400, 800] }
    models.CHEAP.turns_multiplier: { values: [1, 1.5, 2, 3, 5, 10] }
