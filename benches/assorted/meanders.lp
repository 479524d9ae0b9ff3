% Open meanders, as a path from 0 to n+1 whose arcs take turns below and above the road.
#const n=12.
{ arc(S,A,B) } :- S=0..1, A=0..n, B=A+1..n+1, (B-A)\2=1.
link(S,A,B) :- arc(S,A,B).
link(S,B,A) :- arc(S,A,B).
end(0,0). end(n\2,n+1). end(0..1,1..n).
:- end(S,A), #count{ B : link(S,A,B) } != 1.
:- link(S,A,_), not end(S,A).
:- arc(S,A,B), arc(S,C,D), A<C, C<B, B<D.
seen(0).
seen(B) :- seen(A), link(_,A,B).
:- A=1..n+1, not seen(A).
