# Keeps others on their feet from just behind them.
name: healer
cost: 12
hp: 40
ep: 60
rest: {ap: 8, recover: 25}
move: {ap: 4}
tags: [foot]
actions:
  heal:  {kind: misc, ap: 7, ep: 6, target: ally, heal: 16, range: [1, 3]}
  staff: {kind: offensive, ap: 5, ep: 2, hit: 0.7, damage: {hp: 5}}
  open:  {kind: misc, ap: 12, opens: true}
