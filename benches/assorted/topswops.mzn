% The longest game of topswops. The horizon is above the known optimum for n up to 11.
include "alldifferent.mzn";
int: n;
int: horizon = n * n div 2;
array[0..horizon,1..n] of var 1..n: card;
constraint alldifferent(card[0,..]);
constraint forall(t in 1..horizon, i in 1..n)(
  card[t,i] = card[t-1, [if i <= k then k+1-i else i endif | k in 1..n][card[t-1,1]]]);
var int: flips = sum(t in 0..horizon)(card[t,1] != 1);
solve :: int_search([card[t,1] | t in 0..horizon] ++ card[0,..], input_order, indomain_max) maximize flips;
output ["best=\(flips)\n"];
