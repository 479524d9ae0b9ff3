1 { at(I,0..n-1) } 1 :- I = 1..n.
:- V = 0..n-1, 2 { at(I,V) }.
gap(I,|A-B|) :- at(I,A), at(I+1,B).
:- D = 1..n-1, 2 { gap(I,D) }.
#show at/2.
