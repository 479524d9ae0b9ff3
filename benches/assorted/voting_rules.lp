% Maximal intersecting families. A coalition is a bit mask.
#const n=5.
{ wins(0..2**n-1) }.
:- S = 0..2**(n-1)-1, not { wins(S); wins(2**n-1-S) } = 1.
:- wins(S), V = 0..n-1, not wins(S ? 2**V).
