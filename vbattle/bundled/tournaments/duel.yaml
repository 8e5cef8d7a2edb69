description: The hand-written fencer against random play, with no map.
seed: 1
battles: 1000
factions:
  red:  {warriors: [duellist], mind: fencer}
  blue: {warriors: [duellist], mind: random}
