% The fewest blocked squares that keep the Y pentomino off a board.
#const h=6. #const w=6.
cell(1..h,1..w).
shape(0,0..3; 1,1).
sign(1; -1).
offset((A,B,0),A*I,B*J; (A,B,1),A*J,B*I) :- shape(I,J), sign(A), sign(B).
{ blocked(R,C) } :- cell(R,C).
clear(R,C) :- cell(R,C), not blocked(R,C).
:- cell(R,C), offset(O,_,_), clear(R+I,C+J) : offset(O,I,J).
#minimize { 1,R,C : blocked(R,C) }.
