1 { t(A,B,1..n) } 1 :- A = 1..n, B = 1..n.
:- t(A,B,X), t(B,C,Y), t(X,C,Z), not t(A,Y,Z).
:- t(A,B,X), t(B,C,Y), t(A,Y,Z), not t(X,C,Z).
:- t(A,B,X), not t(B,A,X).
