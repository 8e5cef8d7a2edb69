description: Foot, bows and horse meet their like in fog. Red's squads are commanded by rules.
seed: 1
battles: 100
swap_sides: true
map: {generate: field, seed: 2, width: 27, height: 17, density: 0.2}
fog: true
stop: {ticks: 1000}
sides:
  - &platoon
    reward: {damage_dealt: 0.1, damage_taken: -0.1}
    units:
      - {name: foot, warriors: [{warrior: swordsman, count: 4}, {warrior: spearman, count: 2}]}
      - {name: bows, warriors: [{warrior: archer, count: 3}, crossbowman, healer]}
      - {name: horse, warriors: [{warrior: knight, count: 2}]}
  - *platoon
factions:
  red:  {mind: soldier, commander: rules}
  blue: {mind: soldier}
