description: A company of 120 must take the keep of a fort from a garrison of 80, in fog.
seed: 1
battles: 4
map: {generate: fort, seed: 1}
fog: true
stop: {ticks: 1500}
sides:
  - objective: {kind: hold, place: keep, ticks: 1}
    units:
      - name: first
        units:
          - {name: first lead, warriors: &lead [{warrior: sapper, count: 2}, {warrior: swordsman, count: 6}]}
          - {name: first swords, warriors: &swords [{warrior: swordsman, count: 8}]}
          - {name: first spears, warriors: &spears [{warrior: spearman, count: 7}, healer]}
      - name: second
        units:
          - {name: second lead, warriors: *lead}
          - {name: second swords, warriors: *swords}
          - {name: second spears, warriors: *spears}
      - name: bows
        units:
          - {name: left bows, warriors: &bows [{warrior: archer, count: 12}]}
          - {name: right bows, warriors: *bows}
      - name: third
        units:
          - {name: third lead, warriors: *lead}
          - {name: third swords, warriors: *swords}
          - {name: third spears, warriors: *spears}
      - name: fourth
        units:
          - {name: fourth lead, warriors: *lead}
          - {name: fourth swords, warriors: *swords}
          - {name: fourth spears, warriors: *spears}
  - objective: {kind: defend, place: keep, ticks: 1500}
    warriors:
      - {warrior: swordsman, count: 28}
      - {warrior: spearman, count: 24}
      - {warrior: crossbowman, count: 12}
      - {warrior: archer, count: 11}
      - {warrior: healer, count: 5}
factions:
  red:  {mind: soldier, commander: planner}
  blue: {mind: soldier}
