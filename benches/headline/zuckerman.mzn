int: n;
array[1..n] of var 1..9: d;
constraint sum(i in 1..n)(pow(10, n - i) * d[i]) mod product(d) = 0;
solve satisfy;
