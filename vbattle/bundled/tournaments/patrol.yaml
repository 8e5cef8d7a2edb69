description: Four of six scouts must get to the far side of a field whose middle the enemy holds, in fog.
seed: 1
battles: 20
map: {generate: field, seed: 1, width: 35, height: 25, places: {camp: {around: [17, 12], radius: 2}}}
fog: true
sides:
  - objective: {kind: reach, place: start2, count: 4}
    warriors: [{warrior: swordsman, count: 4}, {warrior: sapper, count: 2}]
  - objective: {kind: defend, place: flag, ticks: 500}
    zone: camp
    warriors: [{warrior: swordsman, count: 4}, {warrior: crossbowman, count: 4}]
factions:
  red:  {mind: soldier, commander: planner}
  blue: {mind: soldier}
