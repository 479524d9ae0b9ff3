include "all_different.mzn";
int: n;
int: balls = n * (n + 1) div 2;
array[1..balls] of var 1..balls: t;
function var int: at(int: r, int: c) = t[r * (r - 1) div 2 + c];
constraint all_different(t);
constraint forall(r in 1..n-1, c in 1..r)(at(r, c) = abs(at(r + 1, c) - at(r + 1, c + 1)));
solve satisfy;
