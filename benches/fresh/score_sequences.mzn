int: n;
array[1..n] of var 0..n-1: wins;
constraint forall(i in 1..n-1)(wins[i] <= wins[i + 1]);
constraint forall(k in 1..n)(sum(wins[1..k]) >= k * (k - 1) div 2);
constraint sum(wins) = n * (n - 1) div 2;
solve satisfy;
