cell((1..h,1..w)).
edge((R,C),(R+1,C)) :- cell((R,C)), R < h.
edge((R,C),(R,C+1)) :- cell((R,C)), C < w.
1 { leads(A,B); leads(B,A) } 1 :- edge(A,B).
out((1,1)).
out(B) :- out(A), leads(A,B).
back((1,1)).
back(A) :- back(B), leads(A,B).
:- cell(A), not out(A).
:- cell(A), not back(A).
