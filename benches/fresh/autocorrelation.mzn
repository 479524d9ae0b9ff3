int: n;
array[1..n] of var {-1, 1}: s;
var int: energy = sum(k in 1..n-1)(pow(sum(i in 1..n-k)(s[i] * s[i + k]), 2));
solve minimize energy;
output ["best=\(energy)\n"];
