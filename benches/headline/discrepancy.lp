{ plus(1..n) }.
:- D = 1..n, K = 1..n/D, not -2 #sum { 1,I : plus(I*D), I = 1..K; -1,I : not plus(I*D), I = 1..K } 2.
