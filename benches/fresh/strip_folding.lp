1 { below(A,B); below(B,A) } 1 :- A = 1..n, B = A+1..n.
:- below(A,B), below(B,C), below(C,A).
inside(X,I) :- below(I,X), below(X,I+1).
inside(X,I) :- below(I+1,X), below(X,I).
side(I,J) :- I = 1..n-1, J = I+1..n-1, (J - I) \ 2 = 0.
:- side(I,J), inside(J,I), not inside(J+1,I).
:- side(I,J), inside(J+1,I), not inside(J,I).
