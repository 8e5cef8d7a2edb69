# A flag on a hill, with woods and marshes on its flanks.
legend:
  F: {terrain: hill, place: flag}
grid: |
  T T T . . . . . . % % ~ ~ ~ % % . . . . . . T T T
   T . . . . T T . . . % % % % . . . T T . . . . T
  1 1 1 . . T & T . . . . . . . . . T & T . . 2 2 2
   1 1 1 . . T T . . . . . . . . . . T T . . 2 2 2
  1 1 1 . . . . . . . ; n n n ; . . . . . . . 2 2 2
   1 1 1 . . . . . . n n n n n n . . . . . . 2 2 2
  1 1 1 . . . T . . n n n n n n n . . T . . . 2 2 2
   1 1 1 . . . . . n n n F F n n n . . . . . 2 2 2
  1 1 1 : : : : : n n n F F F n n n : : : : : 2 2 2
   1 1 1 . . . . . n n n F F n n n . . . . . 2 2 2
  1 1 1 . . . T . . n n n n n n n . . T . . . 2 2 2
   1 1 1 . . . . . . n n n n n n . . . . . . 2 2 2
  1 1 1 . . . . . . . ; n n n ; . . . . . . . 2 2 2
   1 1 1 . . T T . . . . . . . . . . T T . . 2 2 2
  1 1 1 . . T & T . . . . . . . . . T & T . . 2 2 2
   T . . . . T T . . . % % % % . . . T T . . . . T
  T T T . . . . . . % % ~ ~ ~ % % . . . . . . T T T
