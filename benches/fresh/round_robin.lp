1 { plays(W,P,S,1..n) } 1 :- W = 1..n-1, P = 1..n/2, S = (home;away).
:- W = 1..n-1, T = 1..n, 2 { plays(W,P,S,T) }.
:- P = 1..n/2, T = 1..n, 3 { plays(W,P,S,T) }.
meet(A,B) :- plays(W,P,home,A), plays(W,P,away,B).
:- A = 1..n, B = A+1..n, not meet(A,B), not meet(B,A).
#show plays/4.
