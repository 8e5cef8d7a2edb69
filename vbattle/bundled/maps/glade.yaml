# A clearing in a wood, for 3 to 10 a side, with a flag in the middle.
grid: |
  T T T T . . % ~ % . . T T T T
   T . . . . . % % . . . . . T
  1 1 . . T . . . . . T . . 2 2
   1 1 . . . . n n . . . . 2 2
  1 1 . T . . . . . . . T . 2 2
   1 1 . . . . F F . . . . 2 2
  1 1 . T . . . . . . . T . 2 2
   1 1 . . . . n n . . . . 2 2
  1 1 . . T . . . . . T . . 2 2
   T . . . . . % % . . . . . T
  T T T T . . % ~ % . . T T T T
