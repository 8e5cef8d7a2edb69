description: Five hundred against five hundred, in open country and in fog.
seed: 1
battles: 4
map: {generate: field, seed: 1, width: 45, height: 71, depth: 8, density: 0.2}
fog: true
stop: {ticks: 3000}
sides:
  - &army
    warriors:
      - {warrior: swordsman, count: 180}
      - {warrior: spearman, count: 100}
      - {warrior: knight, count: 40}
      - {warrior: archer, count: 110}
      - {warrior: crossbowman, count: 50}
      - {warrior: healer, count: 20}
  - *army
factions:
  red:  {mind: soldier}
  blue: {mind: soldier}
