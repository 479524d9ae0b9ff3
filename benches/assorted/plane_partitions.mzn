% The plane partitions of n.
int: n;
array[1..n,1..n] of var 0..n: h;
constraint forall(r, c in 1..n)(h[r,c] <= n div (r*c));
constraint forall(r in 1..n, c in 1..n-1)(h[r,c] >= h[r,c+1] /\ h[c,r] >= h[c+1,r]);
constraint sum(h) = n;
solve :: int_search(array1d(h), input_order, indomain_max) satisfy;
output [];
