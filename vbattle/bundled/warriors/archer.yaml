# Quick on its feet and deadly from afar, but nearly helpless once caught.
name: archer
cost: 10
hp: 40
ep: 40
rest: {ap: 8, recover: 25}
move: {ap: 4}
tags: [foot]
actions:
  shoot: {kind: offensive, ap: 6, ep: 3, hit: 0.7, damage: {hp: 12}, range: [2, 6]}
  stab:  {kind: offensive, ap: 4, ep: 2, hit: 0.6, damage: {hp: 5}}
  open:  {kind: misc, ap: 12, opens: true}
