description: One side brings its lord through a mountain pass, where the other lies in wait.
seed: 1
battles: 50
swap_sides: true
map: pass
fog: true
sides:
  - objective: {kind: escort, place: exit}
    warriors:
      - {warrior: knight, count: 2}
      - {warrior: swordsman, count: 4}
      - {warrior: archer, count: 2}
      - healer
      - {warrior: lord, leader: true}
  - warriors:
      - {warrior: swordsman, count: 4}
      - {warrior: spearman, count: 4}
      - {warrior: archer, count: 4}
factions:
  red:  {mind: veteran}
  blue: {mind: soldier}
