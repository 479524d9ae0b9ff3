{ friends(A,B) } :- A = 1..n, B = A+1..n.
:- friends(A,B), friends(A,C), friends(A,D), friends(B,C), friends(B,D), friends(C,D).
strangers(A,B) :- A = 1..n, B = A+1..n, not friends(A,B).
:- strangers(A,B), strangers(A,C), strangers(A,D), strangers(A,E), strangers(B,C),
   strangers(B,D), strangers(B,E), strangers(C,D), strangers(C,E), strangers(D,E).
#show friends/2.
