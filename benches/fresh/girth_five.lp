m { edge(A,B) : A = 1..n, B = A+1..n } m.
joined(A,B) :- edge(A,B).
joined(B,A) :- edge(A,B).
:- edge(A,B), edge(B,C), edge(A,C).
:- joined(A,B), joined(B,C), joined(C,D), joined(D,A), A != C, B != D.
#show edge/2.
