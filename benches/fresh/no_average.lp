1 { at(I,1..n) } 1 :- I = 1..n.
:- V = 1..n, 2 { at(I,V) }.
:- at(I,A), at(J,B), at(K,2*B-A), I < J, J < K.
