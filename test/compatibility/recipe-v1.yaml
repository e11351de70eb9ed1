version: 1
settings:
  cheap: claude-haiku-4-5
  strong: claude-opus-4-6
  keys: 1
  cost_model: providers
  counted_token_ratio: 1
  shared_prefix_tokens: { request-log: 0 }
  cache: { anthropic: { hit_rate: 1 } }
start: 2026-08-15T08:00:00Z
sessions_start_within_minutes: 60
seconds_between_turns: [10, 10]
per_session: [pkg, file, test, animal]
system: You look after the <animal>.
tools:
  - { name: run_command, description: Runs a command., arguments: [command] }
archetypes:
  - name: written
    sessions: 2
    phases:
      - { kind: ask, turns: [1, 3], total: 4 }
      - { kind: hard, turns: [2, 2], hard: true }
  - name: counted
    sessions: 3
    phases:
      - { kind: agent_prompt, turns: [1, 1] }
      - { kind: { agent_read: 4, agent_edit: 2, agent_error: 1, agent_test_failure: 1 }, turns: [3, 3] }
    traffic:
      opening_tokens: [20000]
      growth_tokens: [[1000], [3000]]
      output_tokens: [100]
      one_hour_cache: 1
      idle: { share: 1, minutes: [10] }
      compaction: { above_tokens: 24000, chance: 1, keeps: 0.5 }
turns:
  ask:
    user: How is the <animal>?
    reply: I will check <1-9> times.
    pastes: [{ weight: 1, before: "```\n", block: animal, bytes: [10, 20] }]
    calls: [{ tool: run_command, arguments: { command: ls }, result: <animal*1-2> }]
phrases:
  animal: [otter, heron]
