# For 60 ticks a second: slower and heavier than the boxer, with longer recoveries.
name: kicker
hp: 400
ep: 100
rest: {ap: 30, recover: 40}
move: {ap: 14}
tags: [foot]
actions:
  knee:       {kind: offensive, ap: 8, ep: 4, hit: 0.9, damage: {hp: 7, stun: 6}, recovery: 16,
               cancel_into: [kick], cancel_window: [2, 6]}
  kick:       {kind: offensive, ap: 14, ep: 8, hit: 0.85, damage: {hp: 16, stun: 10}, recovery: 24,
               cancel_into: [roundhouse, guard], cancel_window: [6, 12]}
  roundhouse: {kind: offensive, ap: 28, ep: 18, hit: 0.75, damage: {hp: 42, stun: 20}, recovery: 38}
  guard:      {kind: defensive, ap: 12, ep: 1, block: 1, reduce: 0.9, reduces_stun: true}
  check:      {kind: defensive, ap: 6, ep: 2, block: 0.9, reduce: 1, reduces_stun: true, recovery: 12,
               cancel_into: [knee, kick], cancel_window: [0, 3]}
