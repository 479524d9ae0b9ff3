1 { compare(S,A,B) : A = 1..n, B = A+1..n } 1 :- S = 1..k.
used(S,A;S,B) :- compare(S,A,B).
one(X,0,W) :- X = 0..2**n-1, W = 1..n, X / 2**(n-W) \ 2 = 1.
one(X,S,A) :- compare(S,A,B), one(X,S-1,A), one(X,S-1,B).
one(X,S,B) :- compare(S,A,B), one(X,S-1,(A;B)).
one(X,S,W) :- S = 1..k, one(X,S-1,W), not used(S,W).
:- one(X,k,W), W < n, not one(X,k,W+1).
#show compare/3.
