% Squares of non-negative integers with one total in every row and column.
int: n; int: total;
array[1..n,1..n] of var 0..total: g;
constraint forall(i in 1..n)(sum(g[i,..]) = total /\ sum(g[..,i]) = total);
solve :: int_search(array1d(g), input_order, indomain_min) satisfy;
output [];
