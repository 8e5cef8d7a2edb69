description: A Python mind and a JavaScript mind, both over the broker, meet a built-in one in a glade.
seed: 1
battles: 60
lanes: 30
pairing: round_robin
swap_sides: true
map: glade
sides:
  - &band
    warriors:
      - {warrior: swordsman, count: 2}
      - knight
      - {warrior: archer, count: 2}
      - healer
  - *band
factions:
  python:     {mind: {remote: python}}
  javascript: {mind: {remote: javascript}}
  soldier:    {mind: soldier}
