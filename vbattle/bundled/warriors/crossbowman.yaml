# Outranges an archer and hits harder, but must load between shots.
name: crossbowman
cost: 12
hp: 45
ep: 40
rest: {ap: 8, recover: 25}
move: {ap: 5}
tags: [foot]
states: [loaded]
actions:
  shoot: {kind: offensive, ap: 3, ep: 1, hit: 0.7, damage: {hp: 28}, range: [2, 7], requires: loaded, consumes: loaded}
  load:  {kind: misc, ap: 12, ep: 4, grants: loaded}
  stab:  {kind: offensive, ap: 4, ep: 2, hit: 0.6, damage: {hp: 5}}
  open:  {kind: misc, ap: 12, opens: true}
