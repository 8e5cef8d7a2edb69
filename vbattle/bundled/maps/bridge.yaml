# A duel across a river: a bridge in the middle, and a slow ford at each end.
grid: |
  T T . . . % ~ % . . . T T
   T . . . . , , . . . . T
  . . . n . . ~ . . n . . .
   1 . . n . ~ ~ . n . . 2
  1 1 : : : = = = : : : 2 2
   1 . . n . ~ ~ . n . . 2
  . . . n . . ~ . . n . . .
   T . . . . , , . . . . T
  T T . . . % ~ % . . . T T
