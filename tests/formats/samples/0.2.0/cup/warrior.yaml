# What a combatant can do. `ap` is the ticks that an action takes, and `ep` the effort that it costs.
name: squire
hp: 100
ep: 60
rest: {ap: 15, recover: 20}
actions:
  jab:   {kind: offensive, ap: 4, ep: 5, hit: 0.8, damage: {hp: 6, ep: 1}}
  swing: {kind: offensive, ap: 10, ep: 12, hit: 0.7, damage: {hp: 22, ep: 4}}
  bash:  {kind: offensive, ap: 8, ep: 9, hit: 0.55, damage: {hp: 3, ep: 8, stun: 7}}
  guard: {kind: defensive, ap: 5, ep: 1, block: 0.8, reduce: 0.9, reduces_stun: true}
  parry: {kind: defensive, ap: 3, ep: 2, block: 0.6, reduce: 1, reduces_stun: true}
