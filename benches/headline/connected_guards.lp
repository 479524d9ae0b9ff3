cell((1..h,1..w)).
next((R,C),(S,D)) :- cell((R,C)), cell((S,D)), |R-S| + |C-D| = 1.
{ guard(A) } :- cell(A).
:- cell(A), not guard(A), not guard(B) : next(A,B).
seen(A) :- guard(A), not guard(B) : cell(B), B < A.
seen(B) :- seen(A), next(A,B), guard(B).
:- guard(A), not seen(A).
