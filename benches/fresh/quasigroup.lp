1 { t(A,B,1..n) } 1 :- A = 1..n, B = 1..n.
:- A = 1..n, C = 1..n, not 1 { t(A,B,C) } 1.
:- B = 1..n, C = 1..n, not 1 { t(A,B,C) } 1.
:- A = 1..n, not t(A,A,A).
:- t(B,A,C), t(C,B,D), not t(D,B,A).
:- t(B,A,C), t(D,B,A), not t(C,B,D).
:- t(C,B,D), t(D,B,A), not t(B,A,C).
