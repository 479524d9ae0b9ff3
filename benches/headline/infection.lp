cell((1..n,1..n)).
next((R,C),(S,D)) :- cell((R,C)), cell((S,D)), |R-S| + |C-D| = 1.
{ seed(A) } :- cell(A).
sick(A) :- seed(A).
sick(A) :- cell(A), 2 { sick(B) : next(A,B) }.
:- cell(A), not sick(A).
#minimize { 1,A : seed(A) }.
