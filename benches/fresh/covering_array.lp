1 { on(T,S,0..1) } 1 :- T = 1..tests, S = 1..k.
seen(A,B,C,X,Y,Z) :- on(T,A,X), on(T,B,Y), on(T,C,Z), A < B, B < C.
:- A = 1..k, B = A+1..k, C = B+1..k, X = 0..1, Y = 0..1, Z = 0..1, not seen(A,B,C,X,Y,Z).
