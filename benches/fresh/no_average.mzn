include "all_different.mzn";
int: n;
array[1..n] of var 1..n: p;
constraint all_different(p);
constraint forall(i, j, k in 1..n where i < j /\ j < k)(p[i] + p[k] != 2 * p[j]);
solve satisfy;
