% The Euler brick with edges up to n that has the greatest sum of edges.
int: n;
var 1..n: a; var 1..n: b; var 1..n: c;
var 1..2*n: p; var 1..2*n: q; var 1..2*n: r;
constraint a < b /\ b < c;
constraint a*a + b*b = p*p /\ a*a + c*c = q*q /\ b*b + c*c = r*r;
solve :: int_search([a, b, c], input_order, indomain_min) maximize a + b + c;
output ["best=\(a + b + c)\n"];
