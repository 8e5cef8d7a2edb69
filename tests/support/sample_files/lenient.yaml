battles: 1e6
series: 1_0
pairing: round-robin
swap_sides: yes
time: none
replays: none
factions:
  1:
    warriors:
      name: 7
      hp: 10
      ep: 10
      rest: {ap: 1, recover: 1}
      tags: foot, light
      actions:
        poke: {kind: attack, ap: 2, hit: 80%, damage: {hp: 1}, range: 3}
        duck: {kind: defense, ap: 2, block: "0,5", reduce: 100%}
        wave: {kind: miscellaneous, ap: 1, grants: waved}
  2:
    warriors: knight.yaml
    mind: random
    objective: kill
