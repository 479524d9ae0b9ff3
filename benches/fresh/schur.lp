1 { box(X,1..k) } 1 :- X = 1..n.
:- box(X,B), box(Y,B), box(X+Y,B), X <= Y.
