{ chosen(1..n) }.
:- D = 1..n-1, 2 #count { A : chosen(A), chosen(A+D) }.
