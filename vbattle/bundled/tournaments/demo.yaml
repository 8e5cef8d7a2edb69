description: >-
  Five minds take up the same sword. The brute only swings, the fencer follows hand-written rules,
  and the two learners start from nothing: the rookie is told only who won, while the pupil also
  feels each blow. Which of them learns to beat the brute?
seed: 1
series: 4
battles: 20000
pairing: round_robin
sides:
  - warriors: [duellist]
  - warriors: [duellist]
factions:
  random: {mind: random}
  brute:  {mind: {use: script, actions: [swing]}}
  fencer: {mind: fencer}
  rookie: {mind: wolf}
  pupil:  {mind: wolf, reward: {damage_dealt: 0.05, damage_taken: -0.05}}
