include "all_different.mzn";
int: n;
array[1..n] of var 1..pow(2, n - 1): a;
constraint forall(i in 1..n-1)(a[i] < a[i + 1]);
constraint all_different([sum(i in 1..n where s div pow(2, i - 1) mod 2 = 1)(a[i]) | s in 1..pow(2, n)-1]);
solve :: int_search(reverse(a), input_order, indomain_min) minimize a[n];
output ["best=\(a[n])\n"];
