% Gappy. Shade two cells in each row and each column. Shaded cells do not touch, even at a corner. The number of a row
% or a column counts the clear cells between its two shaded ones.
#const n = 36.
{ shaded(R,1..n) } = 2 :- R = 1..n.
:- C = 1..n, #count { R : shaded(R,C) } != 2.
:- shaded(R,C), shaded(R,C+1).
:- shaded(R,C), shaded(R+1,C-1..C+1).
:- row_gap(R,N), shaded(R,C), not shaded(R,C-N-1), not shaded(R,C+N+1).
:- column_gap(C,N), shaded(R,C), not shaded(R-N-1,C), not shaded(R+N+1,C).
#show shaded/2.

row_gap(1,2). row_gap(2,6). row_gap(3,9). row_gap(4,29). row_gap(5,3). row_gap(7,25). row_gap(8,14). row_gap(9,3).
row_gap(10,3). row_gap(11,15). row_gap(12,13). row_gap(13,8). row_gap(14,5). row_gap(15,5). row_gap(16,10).
row_gap(17,9). row_gap(19,6). row_gap(21,1). row_gap(22,23). row_gap(23,7). row_gap(24,32). row_gap(26,3).
row_gap(27,1). row_gap(29,20). row_gap(31,1). row_gap(32,17). row_gap(33,18). row_gap(35,26). row_gap(36,19).
column_gap(1,3). column_gap(2,19). column_gap(7,1). column_gap(9,14). column_gap(10,3). column_gap(12,27).
column_gap(13,11). column_gap(14,17). column_gap(15,24). column_gap(17,18). column_gap(18,9). column_gap(19,10).
column_gap(21,6). column_gap(22,8). column_gap(23,17). column_gap(24,2). column_gap(25,14). column_gap(27,23).
column_gap(28,8). column_gap(31,19). column_gap(32,20). column_gap(33,12). column_gap(34,3). column_gap(35,20).
