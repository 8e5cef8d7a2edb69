description: >-
  A fighting game's league, in real time. Each pair meets in a match of three rounds of up to a
  minute, scored by the share of the damage, and minds see their opponents a quarter of a second late.
seed: 1
clock: 60
delay: 15
rounds: 3
battles: 9
stop: {ticks: 3600}
pairing: round_robin
factions:
  boxer:  {warriors: [boxer], mind: fencer}
  kicker: {warriors: [kicker], mind: fencer}
  rookie: {warriors: [boxer], mind: random}
