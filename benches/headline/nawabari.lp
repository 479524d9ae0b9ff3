% Nawabari. Divide the board into rectangles that each hold one number. The number counts the sides of its cell that
% are on the rectangle's border.
#const n = 14.
cell((1..n,1..n)).
edge((R,C),(R,C+1)) :- cell((R,C)), cell((R,C+1)).
edge((R,C),(R+1,C)) :- cell((R,C)), cell((R+1,C)).
{ joined(A,B) } :- edge(A,B).
link(A,B; B,A) :- joined(A,B).

% Regions are rectangles if two joins at a right angle always close their square.
:- link((R,C),(Y,C)), link((R,C),(R,X)), not link((Y,C),(Y,X)).
:- link((R,C),(Y,C)), link((R,C),(R,X)), not link((R,X),(Y,X)).

owner((R,C),(R,C)) :- clue(R,C,_).
owner(B,Clue) :- owner(A,Clue), link(A,B).
:- cell(A), #count { Clue : owner(A,Clue) } != 1.
:- clue(R,C,N), #count { B : link((R,C),B) } != 4 - N.
#show joined/2.

clue(1,1,3). clue(1,3,3). clue(1,5,4). clue(1,7,4). clue(1,8,3). clue(1,9,3). clue(1,14,4). clue(2,7,4). clue(2,11,2).
clue(2,12,3). clue(2,14,4). clue(3,1,2). clue(3,6,3). clue(3,8,3). clue(3,9,4). clue(3,11,4). clue(3,12,4).
clue(3,13,3). clue(3,14,4). clue(4,1,4). clue(4,2,4). clue(4,3,3). clue(4,4,2). clue(4,6,4). clue(4,8,3). clue(4,12,4).
clue(4,13,3). clue(4,14,3). clue(5,2,3). clue(5,11,2). clue(5,12,3). clue(6,1,4). clue(6,2,4). clue(6,3,3). clue(6,4,2).
clue(6,7,3). clue(6,9,3). clue(6,10,3). clue(6,13,4). clue(7,2,2). clue(7,4,4). clue(7,6,2). clue(7,8,4). clue(7,9,2).
clue(7,12,4). clue(7,14,2). clue(8,1,4). clue(8,3,3). clue(8,4,4). clue(8,5,4). clue(8,7,3). clue(8,8,4). clue(8,11,2).
clue(8,12,3). clue(8,13,3). clue(9,1,3). clue(9,3,2). clue(9,6,4). clue(9,7,4). clue(9,9,4). clue(9,13,3). clue(10,5,4).
clue(10,6,3). clue(10,8,3). clue(10,9,4). clue(10,10,3). clue(10,14,4). clue(11,1,3). clue(11,7,2). clue(11,9,3).
clue(11,10,3). clue(11,11,3). clue(11,12,4). clue(11,14,2). clue(12,2,2). clue(12,9,3). clue(12,12,4). clue(13,1,4).
clue(13,3,3). clue(13,4,3). clue(13,10,4). clue(14,1,4). clue(14,3,3). clue(14,4,3). clue(14,6,2). clue(14,9,2).
clue(14,10,4). clue(14,12,3).
