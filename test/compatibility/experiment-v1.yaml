version: 1
title: Every key of version 1
recipe: recipe-v1.yaml
policies: [after-turn]
analyses: [main, sweep, grid, prevalence, adversarial, scores]
t2: 0.6
grid:
  after_turn.turn: "1:3:2"
seeds: 2
prevalences: [0.5]
ablations:
  dear output: { models: { STRONG: { output_multiplier: 2 } } }
conclusions:
  public_recipe: recipe-v1.yaml
  public_sessions: 5
  public_overlaps: [0]
  other_cheap_models: [claude-sonnet-4-6]
  dials:
    corpus.idle_minutes: { values: [1], public: idle_minutes, with: { corpus: { idle_share: 1 } } }
figures: [prevalence]
claims:
  - {
      claim: twenty turns,
      table: input,
      column: turns,
      at_least: 20,
      at_most: 20,
      published: 20,
      origin: fixed,
    }
  - claim: turn 1 is always strong
    table: grid
    column: strong_turn_share
    where: { after_turn.turn: 1 }
    at_least: 1
  - {
      claim: strong is dearer,
      table: policies,
      column: cost_usd,
      where: { policy: strong },
      over: { policy: cheap },
      at_least: 4,
    }
  - {
      claim: cheap saves,
      table: policies,
      column: cost_usd,
      where: { policy: cheap },
      saving_against: { policy: strong },
      at_least: 0.75,
    }
