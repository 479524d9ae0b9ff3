at(0,0).
1 { at(I+1,V ^ (2**B)) : B = 0..d-1 } 1 :- at(I,V), I < k.
:- I = 0..k, 2 { at(I,V) }.
passed(I,V) :- at(I,V).
passed(I+1,V) :- passed(I,V), I < k.
:- at(I+1,V), passed(I,V).
:- at(I+2,V), passed(I,V ^ (2**B)), B = 0..d-1.
#show at/2.
