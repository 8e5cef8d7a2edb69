# Fast and heavy. It cannot open a door or enter a thicket.
name: knight
cost: 20
hp: 135
ep: 60
rest: {ap: 8, recover: 25}
move: {ap: 2, ep: 1}
tags: [mounted]
actions:
  sword: {kind: offensive, ap: 5, ep: 3, hit: 0.8, damage: {hp: 18}}
  lance: {kind: offensive, ap: 8, ep: 8, hit: 0.75, damage: {hp: 36, stun: 3}}
  guard: {kind: defensive, ap: 4, ep: 1, block: 0.75, reduce: 0.8, reduces_stun: true}
