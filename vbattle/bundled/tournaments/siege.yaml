description: One side must take the keep, and the other hold out until tick 400.
seed: 1
battles: 50
swap_sides: true
map: keep
sides:
  - objective: {kind: hold, place: keep, ticks: 1}
    warriors:
      - {warrior: swordsman, count: 9}
      - {warrior: sapper, count: 3}
      - {warrior: spearman, count: 4}
      - {warrior: archer, count: 5}
      - healer
  - objective: {kind: defend, place: keep, ticks: 400}
    warriors:
      - {warrior: swordsman, count: 4}
      - {warrior: spearman, count: 4}
      - {warrior: crossbowman, count: 4}
      - healer
factions:
  red:  {mind: veteran}
  blue: {mind: soldier}
