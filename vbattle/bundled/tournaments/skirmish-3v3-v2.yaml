description: A benchmark. Three warriors, drawn for each battle, against the same three, as veterans.
seed: 1
battles: 1024
lanes: 64
map: {generate: field, seed: 1, width: 17, height: 15, depth: 5, density: 0.3}
deployment: scattered
pools: mirrored
stop: {ticks: 400}
layout: {routes: false, full_state: true}
sides:
  - &army
    warriors:
      - {name: warrior, pool: [swordsman, spearman, knight, archer, crossbowman], count: 3}
    reward: {damage_dealt: 0.02, damage_taken: -0.01}
  - *army
factions:
  red:  {mind: random}
  blue: {mind: veteran}
