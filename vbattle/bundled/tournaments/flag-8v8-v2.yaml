description: A benchmark. Eight drawn warriors against the same, as veterans, in fog, to hold the flag for 60 ticks.
seed: 1
battles: 1024
lanes: 64
map: {generate: field, seed: 1, width: 25, height: 17, depth: 5, density: 0.3}
deployment: scattered
pools: mirrored
fog: true
sight: 7
objective: {kind: hold, place: flag, ticks: 60}
stop: {ticks: 600}
layout: {routes: false, full_state: true}
sides:
  - &army
    warriors:
      - {name: warrior, pool: [swordsman, spearman, knight, archer, crossbowman, healer], count: 8}
    reward: {damage_dealt: 0.01, damage_taken: -0.005, healing: 0.005, holding: 0.005}
  - *army
factions:
  red:  {mind: random}
  blue: {mind: veteran}
