# Traffic like that of 192 public Claude Code sessions. Use it with --recipe claude-code.
#
# It was fitted by orca-replay corpus --like to transcripts from handgemacht-ai/claude-code-log (a fork of daaain's), and
# from the checkpoint branches of desplega-ai/agent-swarm and of entireio's cli, git-sync, entire-graph, skills and
# auth-go. All are under the MIT licence. It holds counts and none of their text. The hard stretches are assumed.
version: 1
settings:
  cheap: claude-haiku-5-5
  strong: claude-opus-4-6
  keys: 1
  cost_model: providers
  counted_token_ratio: 1.1
  shared_prefix_tokens:
    request-log: 6115
  cache:
    anthropic:
      hit_rate: 0.9948
start: 2026-03-15T08:00:00Z
seconds_between_turns: [1, 44]
archetypes:
  - name: turns_1_to_1
    sessions: 176
    phases:
      - { kind: agent_prompt, turns: [1, 1], hard: false }
    traffic:
      opening_tokens: [989, 998, 1010, 1060, 1230, 1800, 3360, 41700]
      growth_tokens:
        - [0]
        - [0]
        - [0]
      output_tokens: [2, 41, 63, 91, 120, 147, 180, 239]
      one_hour_cache: 0.235
  - name: turns_2_to_3
    sessions: 20
    phases:
      - { kind: agent_prompt, turns: [1, 1], hard: false }
      - { kind: { agent_edit: 0.5, agent_read: 0.5 }, turns: [1, 2], total: 32, hard: false }
    traffic:
      opening_tokens: [16100, 16400, 18000, 18000, 18000, 18900, 21500, 26200]
      growth_tokens:
        - [177, 210, 268, 390, 740, 1020, 1860, 3900]
        - [210, 268, 740, 1860, 3900]
        - [177, 390, 1020]
      output_tokens: [1, 1, 1, 1, 1, 7, 136, 262]
      one_hour_cache: 0.202
  - name: turns_4_to_7
    sessions: 68
    phases:
      - { kind: agent_prompt, turns: [1, 1], hard: false }
      - {
          kind: { agent_edit: 0.0811, agent_error: 0.0405, agent_read: 0.878 },
          turns: [3, 6],
          total: 296,
          hard: false,
        }
    traffic:
      opening_tokens: [8170, 8500, 8910, 13900, 15900, 21000, 28200, 40600]
      growth_tokens:
        - [388, 594, 906, 1870, 2890, 3970, 12500, 16100]
        - [303, 665, 778, 1270, 1940, 3460, 8130, 16200]
        - [214, 338, 458, 647, 838, 1420, 2890, 5860]
      output_tokens: [1, 2, 32, 110, 143, 187, 303, 1300]
      one_hour_cache: 0.298
      idle:
        share: 0.0405
        minutes: [7, 55, 59]
  - name: turns_8_to_15
    sessions: 114
    phases:
      - { kind: agent_prompt, turns: [1, 1], hard: false }
      - {
          kind:
            &a1 {
              agent_edit: 0.124,
              agent_error: 0.0799,
              agent_prompt: 0.0619,
              agent_read: 0.729,
              agent_test_failure: 0.00515,
            },
          turns: [7, 14],
          total: 1164,
          hard: false,
        }
    traffic: &a2
      opening_tokens: [14600, 17100, 21500, 24600, 27200, 32300, 41200, 61600]
      growth_tokens:
        - [185, 357, 592, 1010, 1580, 2730, 5240, 10100]
        - [154, 324, 480, 691, 1060, 2310, 4170, 15500]
        - [0, 168, 282, 442, 630, 865, 1750, 5300]
      output_tokens: [1, 1, 3, 23, 91, 145, 240, 1550]
      one_hour_cache: 0.424
      idle:
        share: 0.0232
        minutes: [5, 6, 6, 7, 9, 31, 60, 210]
  - name: turns_8_to_15_hard
    sessions: 38
    phases:
      - { kind: agent_prompt, turns: [1, 1], hard: false }
      - { kind: *a1, turns: [3, 7], total: 194, hard: false }
      - {
          kind: { hard: 0.915, agent_error: 0.0799, agent_test_failure: 0.00515 },
          turns: [1, 4],
          total: 97,
          hard: true,
        }
      - { kind: *a1, turns: [1, 4], total: 97, hard: false }
    traffic: *a2
  - name: turns_17_to_31
    sessions: 81
    phases:
      - { kind: agent_prompt, turns: [1, 1], hard: false }
      - {
          kind:
            &a3 {
              agent_edit: 0.191,
              agent_error: 0.0448,
              agent_prompt: 0.133,
              agent_read: 0.628,
              agent_test_failure: 0.00309,
            },
          turns: [16, 30],
          total: 1944,
          hard: false,
        }
    traffic: &a4
      opening_tokens: [15600, 17900, 25500, 27200, 35900, 42900, 52900, 57300]
      growth_tokens:
        - [217, 428, 605, 922, 1560, 2600, 4520, 11600]
        - [186, 362, 513, 722, 1020, 1620, 2550, 7150]
        - [162, 297, 394, 493, 624, 908, 1560, 5640]
      output_tokens: [1, 4, 43, 130, 212, 341, 611, 2690]
      one_hour_cache: 0.903
      idle:
        share: 0.0509
        minutes: [5, 6, 8, 10, 14, 19, 43, 218]
      compaction:
        above_tokens: 64783
        chance: 0.00816
        keeps: 0.708
  - name: turns_17_to_31_hard
    sessions: 27
    phases:
      - { kind: agent_prompt, turns: [1, 1], hard: false }
      - { kind: *a3, turns: [8, 15], total: 324, hard: false }
      - {
          kind: { hard: 0.952, agent_error: 0.0448, agent_test_failure: 0.00309 },
          turns: [4, 8],
          total: 162,
          hard: true,
        }
      - { kind: *a3, turns: [4, 8], total: 162, hard: false }
    traffic: *a4
  - name: turns_32_to_63
    sessions: 81
    phases:
      - { kind: agent_prompt, turns: [1, 1], hard: false }
      - {
          kind:
            &a5 {
              agent_edit: 0.244,
              agent_error: 0.0373,
              agent_prompt: 0.115,
              agent_read: 0.596,
              agent_test_failure: 0.00694,
            },
          turns: [31, 62],
          total: 3456,
          hard: false,
        }
    traffic: &a6
      opening_tokens: [15700, 23300, 28100, 34400, 41400, 47400, 55300, 64000]
      growth_tokens:
        - [175, 384, 619, 981, 1430, 2090, 3760, 10600]
        - [174, 335, 454, 598, 812, 1100, 1600, 4520]
        - [149, 292, 391, 492, 649, 855, 1320, 4260]
      output_tokens: [1, 3, 31, 119, 176, 269, 476, 1780]
      one_hour_cache: 0.714
      idle:
        share: 0.0512
        minutes: [6, 6, 7, 10, 16, 32, 53, 264]
      compaction:
        above_tokens: 141141
        chance: 0.0115
        keeps: 0.807
  - name: turns_32_to_63_hard
    sessions: 27
    phases:
      - { kind: agent_prompt, turns: [1, 1], hard: false }
      - { kind: *a5, turns: [15, 31], total: 576, hard: false }
      - {
          kind: { hard: 0.956, agent_error: 0.0373, agent_test_failure: 0.00694 },
          turns: [7, 16],
          total: 288,
          hard: true,
        }
      - { kind: *a5, turns: [7, 16], total: 288, hard: false }
    traffic: *a6
  - name: turns_66_to_126
    sessions: 60
    phases:
      - { kind: agent_prompt, turns: [1, 1], hard: false }
      - {
          kind:
            &a7 {
              agent_edit: 0.211,
              agent_error: 0.0407,
              agent_prompt: 0.0551,
              agent_read: 0.68,
              agent_test_failure: 0.0134,
            },
          turns: [65, 125],
          total: 5607,
          hard: false,
        }
    traffic: &a8
      opening_tokens: [16500, 20300, 26500, 32300, 37700, 55500, 57600, 72100]
      growth_tokens:
        - [17, 283, 412, 566, 822, 1260, 2090, 6270]
        - [124, 259, 392, 513, 686, 952, 1540, 4560]
        - [0, 247, 348, 453, 608, 829, 1270, 3020]
      output_tokens: [1, 12, 82, 138, 204, 305, 524, 1710]
      one_hour_cache: 0.782
      idle:
        share: 0.0235
        minutes: [5, 6, 7, 8, 10, 14, 28, 69]
      compaction:
        above_tokens: 18986
        chance: 0.00161
        keeps: 0.803
  - name: turns_66_to_126_hard
    sessions: 20
    phases:
      - { kind: agent_prompt, turns: [1, 1], hard: false }
      - { kind: *a7, turns: [32, 63], total: 935, hard: false }
      - {
          kind: { hard: 0.946, agent_error: 0.0407, agent_test_failure: 0.0134 },
          turns: [16, 32],
          total: 467,
          hard: true,
        }
      - { kind: *a7, turns: [16, 32], total: 467, hard: false }
    traffic: *a8
  - name: turns_128_to_254
    sessions: 33
    phases:
      - { kind: agent_prompt, turns: [1, 1], hard: false }
      - {
          kind:
            &a9 {
              agent_edit: 0.178,
              agent_error: 0.031,
              agent_prompt: 0.0726,
              agent_read: 0.712,
              agent_test_failure: 0.00665,
            },
          turns: [127, 253],
          total: 5415,
          hard: false,
        }
    traffic: &a10
      opening_tokens: [20000, 28700, 33000, 36900, 51900, 55600, 56500, 62000]
      growth_tokens:
        - [149, 266, 395, 531, 763, 1140, 1790, 5200]
        - [147, 260, 370, 501, 678, 954, 1470, 3700]
        - [160, 254, 336, 440, 620, 873, 1390, 3420]
      output_tokens: [70, 119, 146, 185, 255, 371, 628, 1890]
      one_hour_cache: 0.969
      idle:
        share: 0.0399
        minutes: [6, 7, 9, 13, 18, 27, 39, 172]
  - name: turns_128_to_254_hard
    sessions: 11
    phases:
      - { kind: agent_prompt, turns: [1, 1], hard: false }
      - { kind: *a9, turns: [63, 127], total: 903, hard: false }
      - {
          kind: { hard: 0.962, agent_error: 0.031, agent_test_failure: 0.00665 },
          turns: [31, 64],
          total: 451,
          hard: true,
        }
      - { kind: *a9, turns: [31, 64], total: 451, hard: false }
    traffic: *a10
  - name: turns_300_to_389
    sessions: 9
    phases:
      - { kind: agent_prompt, turns: [1, 1], hard: false }
      - {
          kind:
            &a11 {
              agent_edit: 0.276,
              agent_error: 0.0199,
              agent_prompt: 0.0787,
              agent_read: 0.616,
              agent_test_failure: 0.00996,
            },
          turns: [299, 388],
          total: 3012,
          hard: false,
        }
    traffic: &a12
      opening_tokens: [21200, 21200, 24800, 27000, 27000, 31100, 34700, 34700]
      growth_tokens:
        - [157, 270, 408, 562, 748, 1120, 1860, 4510]
        - [195, 326, 455, 626, 850, 1210, 1900, 4470]
        - [177, 316, 456, 637, 890, 1200, 1710, 3940]
      output_tokens: [102, 143, 204, 295, 424, 635, 1100, 3050]
      one_hour_cache: 0.87
      idle:
        share: 0.0408
        minutes: [5, 6, 8, 11, 14, 28, 57, 106]
  - name: turns_300_to_389_hard
    sessions: 3
    phases:
      - { kind: agent_prompt, turns: [1, 1], hard: false }
      - { kind: *a11, turns: [149, 194], total: 502, hard: false }
      - {
          kind: { hard: 0.97, agent_error: 0.0199, agent_test_failure: 0.00996 },
          turns: [74, 97],
          total: 251,
          hard: true,
        }
      - { kind: *a11, turns: [74, 97], total: 251, hard: false }
    traffic: *a12
