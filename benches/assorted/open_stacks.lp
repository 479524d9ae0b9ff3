% Order the products so that the fewest customers' stacks are open at once.
#const n=12.
wants(C,P) :- C=1..n, P=1..n, (C*C*7+P*P*13+C*P*29+C)\101 < 22.
{ at(P,1..n) } = 1 :- P=1..n.
{ at(1..n,T) } = 1 :- T=1..n.
begun(C,T) :- wants(C,P), at(P,T).
begun(C,T+1) :- begun(C,T), T<n.
due(C,T) :- wants(C,P), at(P,T).
due(C,T-1) :- due(C,T), T>1.
need(K) :- K=1..n, T=1..n, #count{ C : begun(C,T), due(C,T) } >= K.
#minimize{ 1,K : need(K) }.
