include "all_different.mzn";
int: n;
set of int: primes = {p | p in 2..2 * n where forall(d in 2..p-1)(p mod d != 0)};
array[1..n] of var 1..n: seat;
constraint all_different(seat);
constraint seat[1] = 1;
constraint forall(i in 1..n)(seat[i] + seat[i mod n + 1] in primes);
solve satisfy;
