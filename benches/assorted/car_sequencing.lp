% Car sequencing: no station is overloaded in any run of cars.
#const batches=2.
slot(1..10*batches).
ordered(1,1; 2,1; 3,2; 4,2; 5,2; 6,2).
needs(1,(1;3;4)). needs(2,4). needs(3,(2;5)). needs(4,(2;4)). needs(5,(1;3)). needs(6,(1;2)).
limit(1,1,2; 2,2,3; 3,1,3; 4,2,5; 5,1,5).
{ at(S,M) : ordered(M,_) } = 1 :- slot(S).
:- ordered(M,N), not { at(S,M) } = N*batches.
fit(S,O) :- at(S,M), needs(M,O).
:- limit(O,Most,L), slot(S), slot(S+L-1), #count { T : fit(T,O), T = S..S+L-1 } > Most.
