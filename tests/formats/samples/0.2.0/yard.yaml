terrains:
  ice: {mobility: 0.8, penalty: 0.3}
legend:
  i: ice
  F: {terrain: hill, place: flag}
places:
  well: {around: [2, 2], radius: 1}
grid: |
  1 1 + . . 2 2
   1 i F ! . 2
  1 . T . n . 2
