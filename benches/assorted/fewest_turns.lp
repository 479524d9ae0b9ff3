% A closed rook's tour with the fewest turns.
#const h=6. #const w=6.
cell((1..h,1..w)).
edge((R,C),(R,C+1),level) :- cell((R,C)), cell((R,C+1)).
edge((R,C),(R+1,C),upright) :- cell((R,C)), cell((R+1,C)).
{ on(A,B,D) } :- edge(A,B,D).
link(A,B,D; B,A,D) :- on(A,B,D).
:- cell(A), not { link(A,B,D) } = 2.
reached((1,1)).
reached(B) :- reached(A), link(A,B,_).
:- cell(A), not reached(A).
turn(A) :- link(A,_,level), link(A,_,upright).
#minimize { 1,A : turn(A) }.
