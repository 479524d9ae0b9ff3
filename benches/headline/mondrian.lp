shape(H,W) :- H = 1..n-1, W = H..n.
lie(H,W,H,W; H,W,W,H) :- shape(H,W).
{ put(H,W,A,B,R,C) : lie(H,W,A,B), R = 1..n-A+1, C = 1..n-B+1 } 1 :- shape(H,W).
:- X = 1..n, Y = 1..n, not 1 { put(H,W,A,B,R,C) : lie(H,W,A,B), R = X-A+1..X, C = Y-B+1..Y } 1.
area(H*W) :- put(H,W,_,_,_,_).
up_to(1..A) :- area(A).
from(A+1..n*n) :- area(A).
#minimize { 1,A : up_to(A), from(A) }.
