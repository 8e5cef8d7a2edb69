# A road through the mountains. The first side makes for the exit; the second lies in wait.
legend:
  A: {terrain: hill, place: start2}
  E: {terrain: road, place: exit}
grid: |
  ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^
   ^ ^ ^ T T ^ ^ ^ ^ ^ ^ ^ n n A A A ^ ^ ^ ^ ^ ^ ^ ^ ^
  ^ T T . . T T n ^ ^ ^ n n T 2 2 2 2 n ^ ^ ^ T T . ^ ^
   1 1 1 . . . . n n n . . . T T 2 2 T n n . . . . . E
  1 1 1 1 . . . . . . . : : : . T T . . . . . . : : E E
   1 1 1 : : : . . . : : . . : . . . . . . . : : . . E
  1 1 1 1 . . : : : : . . @ . : : . . . . : : . . T T ^
   1 1 1 . . . . . . . n ^ ^ . . : : : : : . . % . T ^
  ^ T . . . % % . . T n ^ ^ n . . . . . . . % % ~ % ^ ^
   ^ T . % ~ ~ % . T & n n n . . T 2 2 T . . % ~ ^ ^ ^
  ^ ^ ^ % % ~ % . . & & & . . . T 2 2 2 2 n n ^ ^ ^ ^ ^
   ^ ^ ^ ^ ^ ^ ^ T T ^ ^ ^ T T n n A A A ^ ^ ^ ^ ^ ^ ^
  ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^
