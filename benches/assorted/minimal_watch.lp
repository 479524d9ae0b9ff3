% Minimal dominating sets of a grid.
#const h=4. #const w=4.
cell((1..h,1..w)).
near((R,C),(S,D)) :- cell((R,C)), cell((S,D)), |R-S| + |C-D| <= 1.
{ man(A) } :- cell(A).
:- cell(A), not man(B) : near(A,B).
needed(A) :- near(A,B), not man(C) : near(B,C), C != A.
:- man(A), not needed(A).
