description: Two swordsmen duel for a bridge.
seed: 1
battles: 200
swap_sides: true
map: bridge
sides:
  - warriors: [swordsman]
  - warriors: [swordsman]
factions:
  red:  {mind: veteran}
  blue: {mind: soldier}
