order(I,3*2**(I-2)-1) :- I = 2..m.
link(2,1,2).
link(I+1,A,B; I+1,A,B+N; I+1,B,A+N) :- link(I,A,B), order(I,N), I < m.
link(I+1,V+N,2*N+1) :- order(I,N), V = 1..N, I < m.
1 { colour(V,1..k) } 1 :- order(m,N), V = 1..N.
:- link(m,A,B), colour(A,C), colour(B,C).
#show colour/2.
