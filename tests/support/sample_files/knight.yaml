name: knight
hp: 100
ep: 60
rest: {ap: 15, recover: 20}
actions:
  jab:
    kind: offensive
    ap: 4
    ep: 5
    hit: 0.8
    damage: {hp: 6, ep: 1}
  guard: {kind: defensive, ap: 5, ep: 1, block: 0.8, reduce: 0.75, reduces_stun: true}
  load: {kind: misc, ap: 6, ep: 1, grants: loaded}
  shoot: {kind: offensive, ap: 2, hit: 0.7, damage: {hp: 20}, range: [2, 7], requires: loaded}
