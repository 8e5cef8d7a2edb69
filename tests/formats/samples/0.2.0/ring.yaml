seed: 1
rounds: 2
delay: 3
replays: 1
stop: {ticks: 40}
map: yard.yaml
changes: [{terrain: forest, place: flag, tick: 5}]
factions:
  red:
    mind: {use: fencer, reaction: 1}
    commander: marshal.py
    warriors:
      - name: pugilist
        hp: 20
        ep: 12
        rest: {ap: 4, recover: 8}
        move: {ap: 1}
        actions:
          jab: {kind: attack, ap: 2, hit: 0.9, damage: {hp: 2}, recovery: 4, cancel_into: [hook]}
          hook: {kind: attack, ap: 5, ep: 4, hit: 0.6, damage: {hp: 5}}
  blue: {mind: soldier, warriors: [guard.yaml]}
