description: Red and its partner orange, in fog, against a larger army and a camp. Try playing red.
seed: 1
battles: 20
map:
  generate: field
  seed: 5
  width: 35
  height: 23
  density: 0.1
  places:
    red:    {around: [17, 17], radius: 2}
    blue:   {around: [32, 3], radius: 2}
    orange: {around: [2, 18], radius: 2}
    green:  {around: [5, 3], radius: 2}
  starts: [red, blue, orange, green]
fog: true
sides:
  - &west
    alliance: west
    warriors: [{warrior: swordsman, count: 3}, spearman, {warrior: archer, count: 2}]
    reinforcements: &shop
      warriors: [swordsman, spearman, archer, crossbowman, knight, healer]
      points: 20
      income: 3
      limit: 4
  - alliance: east
    warriors: [{warrior: swordsman, count: 6}, {warrior: spearman, count: 2}, {warrior: archer, count: 3}]
    reinforcements: *shop
  - *west
  - alliance: east
    warriors: [{warrior: spearman, count: 4}, {warrior: crossbowman, count: 2}]
    objective: {kind: survive, ticks: 1000}
factions:
  red:    {mind: soldier, commander: captain}
  blue:   {mind: soldier, commander: captain}
  orange: {mind: soldier, commander: partner}
  green:  {mind: soldier}
