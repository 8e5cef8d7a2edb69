description: Two mixed bands of eight fight to the last in a glade.
seed: 1
battles: 100
swap_sides: true
map: glade
sides:
  - &band
    warriors:
      - {warrior: swordsman, count: 2}
      - knight
      - spearman
      - {warrior: archer, count: 2}
      - crossbowman
      - healer
  - *band
factions:
  red:  {mind: veteran}
  blue: {mind: soldier}
