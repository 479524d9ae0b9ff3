% Steinhaus triangles with as many pluses as minuses.
int: n;
array[1..n, 1..n] of var bool: plus;
constraint forall(r in 1..n, c in r+1..n)(not plus[r, c]);
constraint forall(r in 1..n-1, c in 1..r)(plus[r, c] <-> (plus[r+1, c] <-> plus[r+1, c+1]));
constraint 2 * sum(plus) = n * (n + 1) div 2;
solve :: bool_search(row(plus, n), input_order, indomain_min) satisfy;
output [];
