% Choose k pegs of an n by n board so that twice the smallest triangle's area is greatest.
int: n; int: k;
array[1..k] of var 1..n: x;
array[1..k] of var 1..n: y;
var 0..n*n: least;
constraint forall(i in 1..k-1)(x[i]*n + y[i] < x[i+1]*n + y[i+1]);
constraint forall(a, b, c in 1..k where a < b /\ b < c)(
  abs((x[b]-x[a])*(y[c]-y[a]) - (y[b]-y[a])*(x[c]-x[a])) >= least);
solve :: seq_search([int_search([[x[i], y[i]][j] | i in 1..k, j in 1..2], input_order, indomain_min),
  int_search([least], input_order, indomain_max)]) maximize least;
output ["best=\(least)\n"];
