description: A benchmark. One warrior, drawn for each battle, against a veteran of the same kind.
seed: 1
battles: 1024
lanes: 64
map: {generate: field, seed: 1, width: 13, height: 11, depth: 4, density: 0.3}
deployment: scattered
pools: mirrored
stop: {ticks: 400}
layout: {routes: false, full_state: true}
sides:
  - &army
    warriors:
      - {name: warrior, pool: [swordsman, spearman, knight, archer, crossbowman, duellist]}
    reward: {damage_dealt: 0.01, damage_taken: -0.01}
  - *army
factions:
  red:  {mind: random}
  blue: {mind: veteran}
