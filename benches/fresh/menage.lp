1 { seat(H,S) : S = 1..n, S != H, S != H \ n + 1 } 1 :- H = 1..n.
:- S = 1..n, not 1 { seat(H,S) } 1.
