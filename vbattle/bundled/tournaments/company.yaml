description: Two companies, of two platoons of two squads and a troop of horse, meet in fog.
seed: 1
battles: 20
swap_sides: true
map: {generate: field, seed: 2, width: 41, height: 25, density: 0.2}
fog: true
stop: {ticks: 2000}
sides:
  - &company
    units:
      - name: first platoon
        units:
          - {name: first foot, warriors: &foot [{warrior: swordsman, count: 5}, {warrior: spearman, count: 3}]}
          - {name: first bows, warriors: &bows [{warrior: archer, count: 3}, {warrior: crossbowman, count: 2}, healer]}
      - name: horse
        warriors: [{warrior: knight, count: 4}]
      - name: second platoon
        units:
          - {name: second bows, warriors: *bows}
          - {name: second foot, warriors: *foot}
  - *company
factions:
  red:  {mind: soldier, commander: captain}
  blue: {mind: soldier, commander: captain}
