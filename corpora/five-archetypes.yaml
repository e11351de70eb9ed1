# The study's corpus: 400 sessions and 3,968 turns of a coding assistant on a Go service.
#
# In any text, <name> draws one entry of that list in phrases.yaml, <name*2-4> draws 2 to 4 different ones,
# <10-99> draws a number and <hex> an address. A name under per_session is drawn once a session.
# The text and the lengths are shaped toward the study's corpus statistics. Nothing here is a score.
version: 1
start: "2026-08-14T08:00:00Z"
sessions_start_within_minutes: 480
seconds_between_turns: [15, 200]
per_session: [service, pkg, file, test, retry]

system: >-
  You are a coding assistant working in the <service> repository, a Go service. Keep changes small and in the
  style of the surrounding code. Read a file before you change it, and never invent an API that you have not
  seen. Use edit_file to change code and run_command to build and test. Do not touch generated files or
  vendored code. When a request is unclear, make the smallest sensible change and say what you left alone.
  Answer in plain sentences, name the files that you changed, and keep the summary short. Never commit or
  push; the developer reviews every change first. Keep
  secrets and customer data out of logs, tests and examples. Prefer the standard library to a new dependency.

tools:
  - name: edit_file
    description: Replace one exact piece of text in a file of the repository.
    arguments: [path, old_text, new_text]
  - name: run_command
    description: Run a shell command at the root of the repository and give back its output.
    arguments: [command]

# A phase is a run of turns of one kind. `total` fixes their sum over the sessions, whatever the seed.
archetypes:
  - name: easy_short
    sessions: 140
    phases:
      - { kind: opening, turns: [1, 1] }
      - { kind: simple, turns: [2, 7], total: 677 }
  - name: easy_long
    sessions: 60
    phases:
      - { kind: trivial_edit, turns: [25, 25] }
  - name: latent_hard
    sessions: 98
    phases:
      - { kind: opening, turns: [1, 1] }
      - { kind: simple, turns: [0, 3], total: 147 }
      - { kind: hard, turns: [4, 8], total: 599, hard: true }
  - name: latent_hard
    sessions: 2
    phases:
      - { kind: opening, turns: [1, 1] }
      - { kind: simple, turns: [4, 5], total: 9 }
      - { kind: hard, turns: [4, 8], total: 12, hard: true }
  - name: hard_from_start
    sessions: 40
    phases:
      - { kind: hard, turns: [4, 8], total: 244, hard: true }
  - name: failure_loop
    sessions: 60
    phases:
      - { kind: first_edit, turns: [1, 1] }
      - { kind: first_test, turns: [1, 1] }
      - { kind: retry, turns: [5, 9], total: 420, hard: true }

# A call's result goes into the session's next request.
turns:
  opening: { user: <opening>, reply: <done> <detail*3-4> <sign_off> }
  simple: { user: <simple>, reply: <done> <detail*3-4> <sign_off> }
  trivial_edit: { user: <trivial_edit>, reply: <done> <detail*3-4> <sign_off> }
  hard:
    user: <symptom> <clue> <think_ask*3-3> <formal_ask*2-4>
    reply: "<finding*13-16>\n\n```go\n<go_source>\n<go_source>```\n\n<detail*2-3> <sign_off>"
    pastes:
      - {
          weight: 68,
          before: "Here is <file>:\n\n```go\npackage <pkg>\n",
          block: go_source,
          bytes: [3000, 8000],
        }
      - {
          weight: 32,
          before: "The dump from the stuck pod:\n\n```\n",
          block: goroutine,
          bytes: [9000, 16000],
        }
  first_edit:
    user: <opening>
    reply: I will make that change now.
    calls:
      - &edit
        tool: edit_file
        arguments: { path: <file>, old_text: <statement>, new_text: <statement> }
        result: Edited <file>.
  first_test:
    user: <run_tests>
    reply: Running them now.
    calls:
      - &test
        tool: run_command
        arguments: { command: go test ./internal/<pkg>/... }
        result: <failure>
  retry: { user: <retry>, reply: <another_try>, calls: [*edit, *test] }

  # The study has none of these. They are an agent's turns, for recipes that are fitted to logs.
  agent_prompt:
    user: <simple>
    reply: I will look at the code first.
    calls:
      - &read
        tool: run_command
        arguments: { command: "cat internal/<pkg>/<stem>_<1-999>.go" }
        result: package <pkg>
  agent_read: { reply: Reading on., calls: [*read] }
  agent_edit: { reply: Making the change., calls: [*edit] }
  agent_error:
    reply: Trying a command.
    calls:
      - tool: run_command
        arguments: { command: "./scripts/<stem>.sh <1-999>" }
        result: "Exit code 1\nThe <stem> of <pkg> has no <setting>."
  agent_test_failure: { reply: Running the tests., calls: [*test] }
