% Numbers of n digits that are anagrams of their doubles.
include "global_cardinality.mzn";
int: n;
array[1..n] of var 0..9: x;
array[1..n] of var 0..9: y;
array[0..n] of var 0..1: carry;
array[1..10] of var 0..n: times;
constraint x[1] > 0 /\ carry[0] = 0 /\ carry[n] = 0;
constraint forall(i in 1..n)(2 * x[i] + carry[i] = y[i] + 10 * carry[i-1]);
constraint global_cardinality(x, [d | d in 0..9], times) /\ global_cardinality(y, [d | d in 0..9], times);
solve :: int_search(reverse(x), input_order, indomain_min) satisfy;
output [];
