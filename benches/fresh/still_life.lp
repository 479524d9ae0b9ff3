{ live(1..n,1..n) }.
step(A,B) :- A = -1..1, B = -1..1, (A,B) != (0,0).
:- live(R,C), not 2 { live(R+A,C+B) : step(A,B) } 3.
:- R = 0..n+1, C = 0..n+1, not live(R,C), 3 { live(R+A,C+B) : step(A,B) } 3.
#maximize { 1,R,C : live(R,C) }.
#show live/2.
