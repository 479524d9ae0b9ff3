% The largest induced tree of a grid. Every shaded cell but the root points to a parent.
#const h=7. #const w=7.
cell((1..h,1..w)).
adj((R,C),(S,D)) :- cell((R,C)), cell((S,D)), |R-S|+|C-D|=1.
{ on(A) } :- cell(A).
root(A) :- on(A), not on(B) : cell(B), B<A.
{ up(A,B) : adj(A,B), on(B) } = 1 :- on(A), not root(A).
seen(A) :- root(A).
seen(A) :- up(A,B), seen(B).
:- on(A), not seen(A).
:- adj(A,B), on(A), on(B), not up(A,B), not up(B,A).
#maximize{ 1,A : on(A) }.
