% A covering design with the fewest tickets. A set of numbers is a bit mask.
#const v=7. #const k=4. #const t=3.
size(S,N) :- S = 0..2**v-1, N = #count { I : I = 0..v-1, S & 2**I != 0 }.
{ buy(S) } :- size(S,k).
:- size(D,t), not buy(S) : size(S,k), S & D = D.
#minimize { 1,S : buy(S) }.
