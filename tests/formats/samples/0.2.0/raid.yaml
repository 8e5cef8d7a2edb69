seed: 1
battles: 4
series: 2
replays: 2
stop: {ticks: 30}
map: yard.yaml
fog: true
sight: 3
objective: {kind: hold, place: flag, ticks: 20}
factions:
  red:
    mind: {use: keeper.py, breath: 2, memory: diary}
    warriors: [{warrior: guard.yaml, leader: true}]
    reinforcements: {warriors: [archer.properties], points: 5, limit: 1}
  blue:
    mind: {use: wolf, alpha: 0.1}
    units: [{name: van, warriors: [{pool: [guard.yaml, archer.properties], count: 2}]}]
    reward: {damage_dealt: 0.01}
