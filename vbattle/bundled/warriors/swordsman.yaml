# Holds the line, and wins at arm's length.
name: swordsman
cost: 10
hp: 68
ep: 50
rest: {ap: 8, recover: 25}
move: {ap: 4}
tags: [foot]
actions:
  slash:  {kind: offensive, ap: 5, ep: 3, hit: 0.8, damage: {hp: 12}}
  cleave: {kind: offensive, ap: 9, ep: 8, hit: 0.7, damage: {hp: 24}}
  shield: {kind: defensive, ap: 4, ep: 1, block: 0.8, reduce: 0.8, reduces_stun: true}
  open:   {kind: misc, ap: 12, opens: true}
