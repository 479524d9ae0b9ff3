int: n;
array[0..n-1] of var {-1, 1}: a;
array[0..n-1] of var {-1, 1}: b;
function var int: autocorrelation(array[int] of var int: x, int: shift) = sum(i in 0..n-1)(x[i] * x[(i + shift) mod n]);
constraint sum(a) = 1 /\ sum(b) = 1;
constraint forall(s in 1..(n-1) div 2)(autocorrelation(a, s) + autocorrelation(b, s) = -2);
solve satisfy;
output ["found=1\n"];
