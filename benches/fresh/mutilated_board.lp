cell((R,C)) :- R = 1..n, C = 1..n, (R,C) != (1,1), (R,C) != (n,n).
{ domino((R,C),(R+1,C)) } :- cell((R,C)), cell((R+1,C)).
{ domino((R,C),(R,C+1)) } :- cell((R,C)), cell((R,C+1)).
:- cell(A), not 1 { domino(A,B); domino(B,A) } 1.
#show domino/2.
