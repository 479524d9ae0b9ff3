include "count.mzn";
int: n;
array[0..n-1] of var 0..n-1: s;
constraint forall(i in 0..n-1)(count(s, i, s[i]));
solve satisfy;
