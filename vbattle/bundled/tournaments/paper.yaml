seed: 1
series: 10
battles: 200000
pairing: random
factions:
  TERSQ-A: {warriors: [duellist], mind: tersq}
  PHC-A:   {warriors: [duellist], mind: phc}
  WoLF-A:  {warriors: [duellist], mind: wolf}
  TERSQ-B: {warriors: [duellist], mind: tersq}
  PHC-B:   {warriors: [duellist], mind: phc}
  WoLF-B:  {warriors: [duellist], mind: wolf}
