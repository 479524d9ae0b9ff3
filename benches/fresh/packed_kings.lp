m*n { king(1..2*m,1..2*n) } m*n.
step(0,1; 1,-1..1).
:- king(R,C), step(A,B), king(R+A,C+B).
#show king/2.
