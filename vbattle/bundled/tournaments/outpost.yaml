description: A band of 15 must get to an empty outpost, and hold it for 400 ticks against 23, in fog.
seed: 1
battles: 20
map:
  grid: |
    . . T . . . . . . . . . . . T T . . . . . . . . . . . . . . . . . . . .
     . . . . @ @ @ @ @ @ @ . . . . T . . . . . . . . . . . . . n n . . . 2
    . . . . @ . . . . . . @ . . . . . . . . . . . . . . . . . n . . . 2 2 2
     . . . @ . . . . . . . @ . . . . . . . . . . . . . . . . . . . . . 2 2
    1 1 . @ . . . . . . . . @ . . . % . . . . . . . . . . . . . . . . 2 2 2
     1 1 / . . . F F . . . . @ . . % % . . . . . . . . . . . . . . . . 2 2
    1 1 1 / . . F F F . . . . / . . . . . . . . . . . . . . . T . . . 2 2 2
     1 1 / . . . F F . . . . @ . . . . . . . . . . . . . . . T T . . . 2 2
    1 1 1 @ . . . . . . . . @ . . . . . . . . . . . . . . . . . . . . 2 2 2
     1 1 . @ . . . . . . . @ . . . n n . . . . . . . . . . . . . . . . 2 2
    1 1 . . @ . . . . . . @ . . . . n . . . . . . . . . . . . . . . . 2 2 2
     . . . . @ @ @ @ @ @ @ . . T . . . . . . . . . . . . . . . % % . . . 2
    . T . . . . . . . . . . . T T . . . . . . . . . . . . . . . % . . . . .
fog: true
sides:
  - objective: {kind: hold, place: flag, ticks: 400}
    units:
      - {name: first, warriors: &foot [{warrior: swordsman, count: 4}, {warrior: spearman, count: 2}]}
      - {name: bows, warriors: [{warrior: archer, count: 3}]}
      - {name: second, warriors: *foot}
  - warriors:
      - {warrior: swordsman, count: 12}
      - {warrior: spearman, count: 7}
      - {warrior: archer, count: 4}
factions:
  red:  {mind: soldier, commander: planner}
  blue: {mind: soldier}
