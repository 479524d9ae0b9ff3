% The venues of a round robin on a ring road, with the least travel.
#const n=6.
team(1..n). round(1..n-1).
meet(R,n,R) :- round(R).
meet(A,B,R) :- round(A), round(B), round(R), A < B, (A+B-2*R) \ (n-1) = 0.
{ game(A,B,R); game(B,A,R) } = 1 :- meet(A,B,R).
home(T,R) :- game(T,_,R).
:- home(T,R), home(T,R+1), home(T,R+2).
:- team(T), round(R), round(R+2), not home(T,R), not home(T,R+1), not home(T,R+2).
at(T,(0;n),T) :- team(T).
at(T,R,T) :- home(T,R).
at(T,R,H) :- game(H,T,R).
miles(A,B,|A-B|) :- team(A), team(B), 2*|A-B| <= n.
miles(A,B,n-|A-B|) :- team(A), team(B), 2*|A-B| > n.
leg(T,R,M) :- at(T,R,A), at(T,R+1,B), miles(A,B,M).
#minimize { M,T,R : leg(T,R,M) }.
