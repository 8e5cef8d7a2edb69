# yaml-language-server: $schema=schemas/tournament.schema.json
name: against-fencer
seed: 1
battles: 1000
lanes: 250  # Battles in flight at once. One message to the mind serves them all.
factions:
  mine:   {warriors: [warrior.yaml], mind: {command: java Run.java}}
  fencer: {warriors: [warrior.yaml], mind: fencer}
