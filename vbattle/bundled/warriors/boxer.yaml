# For 60 ticks a second: quick punches that chain, and that leave it open when they do not.
name: boxer
hp: 400
ep: 100
rest: {ap: 30, recover: 40}
move: {ap: 12}
tags: [foot]
actions:
  jab:      {kind: offensive, ap: 6, ep: 3, hit: 0.9, damage: {hp: 5, stun: 5}, recovery: 14,
             cancel_into: [cross], cancel_window: [0, 5]}
  cross:    {kind: offensive, ap: 12, ep: 6, hit: 0.85, damage: {hp: 12, stun: 9}, recovery: 20,
             cancel_into: [uppercut, guard], cancel_window: [4, 10]}
  uppercut: {kind: offensive, ap: 22, ep: 14, hit: 0.8, damage: {hp: 30, stun: 16}, recovery: 32}
  guard:    {kind: defensive, ap: 12, ep: 1, block: 1, reduce: 0.9, reduces_stun: true}
  slip:     {kind: defensive, ap: 5, ep: 2, block: 0.9, reduce: 1, reduces_stun: true, recovery: 10,
             cancel_into: [jab, cross], cancel_window: [0, 3]}
