composite(P) :- P = 2..2*n, D = 2..P-1, P \ D = 0.
1 { seat(I,1..n) } 1 :- I = 1..n.
:- V = 1..n, 2 { seat(I,V) }.
:- not seat(1,1).
:- seat(I,A), seat(I \ n + 1,B), composite(A+B).
#show seat/2.
