name: guard
hp: 20
ep: 12
rest: {ap: 4, recover: 8}
move: {ap: 2, ep: 1}
tags: foot
actions:
  bash:  {kind: attack, ap: 4, ep: 3, hit: 80%, damage: {hp: 8, ep: 1, stun: 2}}
  block: {kind: defensive, ap: 3, ep: 1, block: 0.8, reduce: 0.5}
  rally: {kind: misc, ap: 2, heal: 2, modifier: {ticks: 6, hit: 1.2}}
  force: {kind: misc, ap: 2, opens: true}
