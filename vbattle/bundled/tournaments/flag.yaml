description: Take the flag on the hill and hold it for 60 ticks. Each side buys reinforcements.
seed: 1
battles: 50
swap_sides: true
map: hill
objective: {kind: hold, place: flag, ticks: 60}
sides:
  - &army
    warriors:
      - {warrior: swordsman, count: 4}
      - {warrior: spearman, count: 2}
      - {warrior: archer, count: 3}
      - healer
    reinforcements:
      warriors: [swordsman, spearman, archer, crossbowman, knight, healer]
      points: 20
      income: 5
      every: 10
      limit: 12
  - *army
factions:
  red:  {mind: veteran}
  blue: {mind: soldier}
