1 { word(I,1..n) } 1 :- I = 1..length.
% An order is built a letter at a time, with a bit for each letter that it has.
order(empty,0).
order((P,L),M+2**L) :- order(P,M), L = 1..n, M & 2**L = 0.
within(empty,0..length).
within((P,L),I) :- order((P,L),_), within(P,I-1), word(I,L).
within(P,I+1) :- within(P,I), I < length.
:- order(P,2**(n+1)-2), not within(P,length).
