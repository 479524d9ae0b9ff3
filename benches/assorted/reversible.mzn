% Numbers of n digits that give only odd digits when added to their reversal.
int: n;
array[1..n] of var 0..9: d;
array[0..n] of var 0..1: carry;
array[1..n] of var {1,3,5,7,9}: s;
constraint d[1] > 0 /\ d[n] > 0 /\ carry[0] = 0;
constraint forall(i in 1..n)(d[i] + d[n+1-i] + carry[i-1] = s[i] + 10*carry[i]);
solve :: int_search(d, first_fail, indomain_min) satisfy;
output [];
