include "all_different.mzn";
int: n;
array[0..n-1] of var 1..n: sector;
constraint all_different(sector);
var int: cost = sum(i in 0..n-1)(pow(sum(k in 0..2)(sector[(i + k) mod n]), 2));
solve minimize cost;
output ["best=\(cost)\n"];
