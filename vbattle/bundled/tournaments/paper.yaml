# The paper gives no profiles or learning settings. B's chances, epsilon and the quotas are
# fitted to its tables by experiments/fit_paper.py, which writes this file.
description: The vBattle paper's experiment, with three learners on each of two profiles.
seed: 1
series: 10
battles: 200000
pairing: random
factions:
  TERSQ-A:
    warriors: &A
      - name: A
        hp: 100
        ep: 60
        rest: {ap: 15, recover: 20}
        actions:
          jab:   {kind: offensive, ap: 4, ep: 5, hit: 0.8, damage: {hp: 6, ep: 1}}
          swing: {kind: offensive, ap: 10, ep: 12, hit: 0.7, damage: {hp: 22, ep: 4}}
          bash:  {kind: offensive, ap: 8, ep: 9, hit: 0.55, damage: {hp: 3, ep: 8, stun: 7}}
          guard: {kind: defensive, ap: 5, ep: 1, block: 0.8, reduce: 0.9, reduces_stun: true}
          parry: {kind: defensive, ap: 3, ep: 2, block: 0.6, reduce: 1, reduces_stun: true}
    mind: &tersq {use: tersq, quotas: [0.07, 0.29, 0.51, 0.73, 0.95]}
  PHC-A:
    warriors: *A
    mind: &phc {use: phc, epsilon: 0.069}
  WoLF-A:
    warriors: *A
    mind: &wolf {use: wolf, epsilon: 0.069}
  TERSQ-B:
    warriors: &B
      - name: B
        hp: 95
        ep: 60
        rest: {ap: 15, recover: 20}
        actions:
          jab:   {kind: offensive, ap: 4, ep: 5, hit: 0.614, damage: {hp: 6, ep: 1}}
          swing: {kind: offensive, ap: 10, ep: 12, hit: 0.669, damage: {hp: 22, ep: 4}}
          bash:  {kind: offensive, ap: 8, ep: 9, hit: 0.422, damage: {hp: 3, ep: 8, stun: 7}}
          guard: {kind: defensive, ap: 5, ep: 1, block: 0.826, reduce: 0.9, reduces_stun: true}
          parry: {kind: defensive, ap: 3, ep: 2, block: 0.626, reduce: 1, reduces_stun: true}
    mind: *tersq
  PHC-B:  {warriors: *B, mind: *phc}
  WoLF-B: {warriors: *B, mind: *wolf}
