name: duel
description: Two knights, one of them learning
seed: 1
battles: 2000
stop: {ticks: 500}
factions:
  Peña:
    warriors: [knight.yaml]
    mind: {use: wolf, alpha: 0.1}
  no:
    warriors:
      - {warrior: knight.yaml, count: 2}
    mind: {use: script, actions: [jab, jab, guard]}
