length(1,2; 2,4; 3,1; 4,3; 5,3; 6,2; 7,5; 8,7; 9,6; 10,4; 11,2; 12,3; 13,5; 14,1).
plays(1,(1;2;4;6;8;9;12)). plays(2,(1;2;4;5;6;8;11;13)). plays(3,(1;2;7;8;10;14)).
plays(4,(1;5;6;9;10;13)). plays(5,(3;5;6;7;8;11;12)). plays(6,(2;3;7;9;11;14)).
1 { slot(P,1..n) } 1 :- P = 1..n.
:- S = 1..n, not 1 { slot(P,S) } 1.
come(M,S) :- plays(M,P), slot(P,S).
come(M,S+1) :- come(M,S), S < n.
needed(M,S) :- plays(M,P), slot(P,S).
needed(M,S-1) :- needed(M,S), S > 1.
waits(M,P) :- slot(P,S), come(M,S), needed(M,S), not plays(M,P).
#minimize { L,M,P : waits(M,P), length(P,L) }.
#show slot/2.
