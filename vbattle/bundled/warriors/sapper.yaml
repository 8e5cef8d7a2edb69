# Breaks through walls, and hides its friends from arrows with smoke.
name: sapper
cost: 10
hp: 55
ep: 50
rest: {ap: 8, recover: 25}
move: {ap: 4}
tags: [foot]
actions:
  pick:   {kind: offensive, ap: 6, ep: 3, hit: 0.75, damage: {hp: 12}}
  breach: {kind: misc, ap: 14, ep: 10, breaches: true}
  smoke:  {kind: misc, ap: 4, ep: 12, smoke: {ticks: 24, radius: 1}, range: [1, 3]}
  open:   {kind: misc, ap: 8, opens: true}
