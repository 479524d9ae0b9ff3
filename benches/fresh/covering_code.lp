{ chosen(0..2**n-1) }.
covered(W) :- chosen(W).
covered(W ^ (2**I)) :- chosen(W), I = 0..n-1.
:- W = 0..2**n-1, not covered(W).
#minimize { 1,W : chosen(W) }.
