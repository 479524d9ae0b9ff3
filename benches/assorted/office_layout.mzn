% Quadratic assignment on a floor three rooms wide.
include "alldifferent.mzn";
int: n;
array[0..n-1,0..n-1] of int: walk = array2d(0..n-1,0..n-1,[abs(r div 3 - s div 3) + abs(r mod 3 - s mod 3) | r, s in 0..n-1]);
array[1..n] of var 0..n-1: room;
constraint alldifferent(room);
var int: cost = sum(a, b in 1..n where a < b)(max(0, (a*a*3 + b*7 + a*b) mod 11 - 4) * walk[room[a], room[b]]);
solve :: int_search(room, first_fail, indomain_min) minimize cost;
output ["best=\(cost)\n"];
