# Strikes from the second rank, and stops a charge.
name: spearman
cost: 10
hp: 60
ep: 50
rest: {ap: 8, recover: 25}
move: {ap: 5}
tags: [foot]
actions:
  thrust: {kind: offensive, ap: 6, ep: 3, hit: 0.75, damage: {hp: 14}, range: [1, 2]}
  trip:   {kind: offensive, ap: 8, ep: 5, hit: 0.75, damage: {hp: 12, stun: 7}}
  parry:  {kind: defensive, ap: 4, ep: 1, block: 0.7, reduce: 0.8}
  open:   {kind: misc, ap: 12, opens: true}
