include "all_different.mzn";
int: n;
int: colours;
array[1..n, 1..n] of var 1..colours: g;
constraint forall(i in 1..n)(all_different(g[i, ..]) /\ all_different(g[.., i]));
constraint forall(k in 2..2*n)(all_different([g[r, c] | r, c in 1..n where r + c = k]));
constraint forall(k in 1-n..n-1)(all_different([g[r, c] | r, c in 1..n where r - c = k]));
constraint forall(c in 1..n)(g[1, c] = c);
solve satisfy;
