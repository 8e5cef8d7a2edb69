# What each pairing plays: any tournament for two sides. Entrants take the place of both minds.
# Try a change with: vbattle run scenario.yaml --db none
battles: 100
lanes: 100
swap_sides: true
factions:
  first:  {warriors: [warrior.yaml], mind: fencer}
  second: {warriors: [warrior.yaml], mind: fencer}
