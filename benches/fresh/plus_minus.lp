{ plus(1..n) }.
:- #sum { I : plus(I); -I : I = 1..n, not plus(I) } != 0.
