cell(1..h,1..w).
shape(0,0..3; 1,1).
part((0,S,T),S*A,T*B) :- shape(A,B), S = (-1;1), T = (-1;1).
part((1,S,T),B,A) :- part((0,S,T),A,B).
{ used(O,R,C) } :- cell(R,C), part(O,_,_), cell(R+A,C+B) : part(O,A,B).
:- cell(R,C), not 1 { used(O,R-A,C-B) : part(O,A,B) } 1.
#show used/3.
