# yaml-language-server: $schema=schemas/tournament.schema.json
name: against-fencer
seed: 1
battles: 1000
factions:
  mine:   {warriors: [warrior.yaml], mind: mind.py}
  fencer: {warriors: [warrior.yaml], mind: fencer}
