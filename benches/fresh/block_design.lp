#const r = l*(v-1)/(k-1).
#const b = v*r/k.
k { has(1..v,B) } k :- B = 1..b.
:- P = 1..v, not r { has(P,B) } r.
:- P = 1..v, Q = P+1..v, #count { B : has(P,B), has(Q,B) } != l.
