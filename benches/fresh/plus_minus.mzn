int: n;
array[1..n] of var {-1, 1}: s;
constraint sum(i in 1..n)(s[i] * i) = 0;
solve satisfy;
