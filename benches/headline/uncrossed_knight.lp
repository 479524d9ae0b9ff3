cell((1..h,1..w)).
edge((R,C),(S,D)) :- cell((R,C)), cell((S,D)), |(R-S)*(C-D)| = 2.
side((A,B),(C,D),(E,F),(C-A)*(F-B)-(D-B)*(E-A)) :- edge((A,B),(C,D)), cell((E,F)).
parts(A,B,C,D) :- edge(C,D), side(A,B,C,S), side(A,B,D,T), S*T < 0.
1 { start(A) : cell(A) } 1.
seen(A) :- start(A).
{ jump(A,B) : edge(A,B) } 1 :- seen(A).
seen(B) :- jump(_,B).
:- cell(B), 2 { jump(A,B); start(B) }.
:- jump(A,B), jump(C,D), parts(A,B,C,D), parts(C,D,A,B).
#maximize { 1,A,B : jump(A,B) }.
