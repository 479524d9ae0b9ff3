1 { m(R,C,-1..1) } 1 :- R = 1..n, C = 1..n.
:- R = 1..n, #sum { V,C : m(R,C,V) } != 1.
:- C = 1..n, #sum { V,R : m(R,C,V) } != 1.
:- R = 1..n, K = 1..n, not 0 #sum { V,C : m(R,C,V), C <= K } 1.
:- C = 1..n, K = 1..n, not 0 #sum { V,R : m(R,C,V), R <= K } 1.
