#const n = a+b.
night(1..(n-1)/2).
beside(S,S\a+1) :- S = 1..a.
beside(a+S,a+S\b+1) :- S = 1..b.
1 { guest(D,S,1..n) } 1 :- night(D), S = 1..n.
:- night(D), G = 1..n, not 1 { guest(D,1..n,G) } 1.
:- S = 1..n, not guest(1,S,S).
meet(D,X,Y; D,Y,X) :- beside(S,T), guest(D,S,X), guest(D,T,Y), X != Y.
:- X = 1..n, Y = X+1..n, not 1 { meet(D,X,Y) : night(D) } 1.
