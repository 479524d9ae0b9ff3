1 { g(W,I,1..q) } 1 :- W = 1..v, I = 1..2*q.
:- W = 1..v, S = 1..q, not 2 { g(W,1..2*q,S) } 2.
agree(A,B,I) :- g(A,I,S), g(B,I,S), A < B.
:- A = 1..v, B = A+1..v, not 2*q-d { agree(A,B,1..2*q) } 2*q-d.
