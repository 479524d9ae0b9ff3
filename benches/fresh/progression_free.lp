{ pick(1..n) }.
:- pick(A), pick(B), A < B, pick(2*B-A).
#maximize { 1,X : pick(X) }.
