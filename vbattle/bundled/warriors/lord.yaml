# The one to escort or protect. It can fight, and rallies those who fight for it.
name: lord
cost: 30
hp: 100
ep: 60
rest: {ap: 8, recover: 25}
move: {ap: 5}
tags: [foot]
actions:
  sword: {kind: offensive, ap: 5, ep: 3, hit: 0.8, damage: {hp: 12}}
  rally: {kind: misc, ap: 5, ep: 4, target: ally, modifier: {ticks: 40, hit: 1.15, damage: 1.2}, range: [1, 4]}
  guard: {kind: defensive, ap: 4, ep: 1, block: 0.85, reduce: 0.9, reduces_stun: true}
  open:  {kind: misc, ap: 12, opens: true}
