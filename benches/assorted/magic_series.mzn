% Sets of n numbers from 1 to n^2 with the magic sum.
int: n;
array[1..n] of var 1..n*n: x;
constraint forall(i in 1..n-1)(x[i] < x[i+1]);
constraint sum(x) = n * (n * n + 1) div 2;
solve :: int_search(x, input_order, indomain_min) satisfy;
output [];
