{ below(A,B) } :- A = 1..n, B = 1..n, A != B.
:- below(A,B), below(B,C), not below(A,C).
