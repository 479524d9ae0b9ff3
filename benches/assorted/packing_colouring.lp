% Packing colouring of a grid: squares of colour K are more than K steps apart.
#const n=5.
cell(1..n,1..n).
{ colour(R,C,1..15) } = 1 :- cell(R,C).
:- colour(R,C,K), colour(S,D,K), (R,C) < (S,D), |R-S| + |C-D| <= K.
used(K) :- colour(_,_,K).
used(K-1) :- used(K), K > 1.
#minimize { 1,K : used(K) }.
