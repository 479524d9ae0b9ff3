% Partitions of 1..n whose groups have whole averages, as an exact cover by bit masks.
#const n=12.
set(0,0,0,0).
set(I+1,M,L,S) :- set(I,M,L,S), I<n.
set(I+1,M+2**I,L+1,S+I+1) :- set(I,M,L,S), I<n.
{ use(M) } :- set(n,M,L,S), L>0, S\L=0.
:- I=0..n-1, #count{ M : use(M), M&(2**I) != 0 } != 1.
