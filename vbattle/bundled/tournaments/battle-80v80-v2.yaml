description: A benchmark. Eighty drawn warriors against the same, as veterans, in open country and in fog.
seed: 1
battles: 64
lanes: 8
map: {generate: field, seed: 1, width: 37, height: 25, depth: 8, density: 0.2}
deployment: scattered
pools: mirrored
fog: true
stop: {ticks: 1000}
layout: {routes: false, full_state: true}
sides:
  - &army
    warriors:
      - {name: warrior, pool: [swordsman, spearman, knight, archer, crossbowman], count: 80}
    reward: {damage_dealt: 0.02, damage_taken: -0.01}
  - *army
factions:
  red:  {mind: random}
  blue: {mind: veteran}
