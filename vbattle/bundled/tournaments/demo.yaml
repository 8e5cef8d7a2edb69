description: Four learners start from nothing against a hand-written fencer and random play.
seed: 1
series: 4
battles: 60000
pairing: round_robin
sides:
  - warriors: [duellist]
  - warriors: [duellist]
factions:
  fencer: {mind: fencer}
  q:      {mind: q}
  phc:    {mind: phc}
  wolf:   {mind: wolf}
  tersq:  {mind: {use: tersq, tentative: 1000, adjustment: 20000}}
  random: {mind: random}
