description: Four factions at a crossroads. Red and orange are allied against blue and green.
seed: 1
battles: 50
map: crossroads
fog: true
sides:
  - alliance: north
    warriors: &band
      - {warrior: swordsman, count: 3}
      - knight
      - {warrior: spearman, count: 2}
      - {warrior: archer, count: 3}
      - healer
  - {alliance: south, warriors: *band}
  - {alliance: north, warriors: *band}
  - {alliance: south, warriors: *band}
factions:
  red:    {mind: veteran}
  blue:   {mind: soldier}
  orange: {mind: veteran}
  green:  {mind: soldier}
