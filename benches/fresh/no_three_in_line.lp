cell(1..n,1..n).
2*n { dot(R,C) : cell(R,C) } 2*n.
:- dot(A,B), dot(C,D), (A,B) < (C,D), dot(E,F), (C,D) < (E,F), (C-A)*(F-B) = (E-A)*(D-B).
#show dot/2.
