{ bit(0..n-1) }.
run(I,0,0) :- I = 0..n-1.
run(I,J+1,2*V+1) :- run(I,J,V), J < k, bit((I+J)\n).
run(I,J+1,2*V) :- run(I,J,V), J < k, not bit((I+J)\n).
:- V = 0..2**k-1, 2 { run(I,k,V) }.
