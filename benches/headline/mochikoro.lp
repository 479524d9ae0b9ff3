% Mochikoro. Shade some cells, so that no two-by-two square is all shaded and every clear area is a rectangle. The
% clear areas are all joined through their corners. A number is clear and gives the size of its area, and no area has
% two numbers.
#const n = 25.
cell(1..n,1..n).
{ shaded(R,C) } :- cell(R,C).
clear(R,C) :- cell(R,C), not shaded(R,C).
:- clue(R,C,_), shaded(R,C).

% No square is all shaded, and one with a single shaded cell would be the inner corner of an area.
:- cell(R,C), cell(R+1,C+1), { shaded(R..R+1,C..C+1) } = 4.
:- cell(R,C), cell(R+1,C+1), { shaded(R..R+1,C..C+1) } = 1.

step(0,1; 1,0; 0,-1; -1,0).
area(R,C,R,C) :- clue(R,C,_).
area(R,C,Y+DY,X+DX) :- area(R,C,Y,X), step(DY,DX), clear(Y+DY,X+DX), clue(R,C,N), |Y+DY-R| + |X+DX-C| <= N.
:- clue(R,C,N), #count { Y,X : area(R,C,Y,X) } != N.
:- area(R,C,Y,X), clue(Y,X,_), (R,C) != (Y,X).

% The top left square has a clear cell.
reached(R,C) :- (R,C) = #min { (Y,X) : clear(Y,X), Y <= 2, X <= 2 }, cell(R,C).
reached(R+DR,C+DC) :- reached(R,C), DR = -1..1, DC = -1..1, clear(R+DR,C+DC).
:- clear(R,C), not reached(R,C).
#show shaded/2.

clue(1,4,1). clue(1,10,3). clue(1,15,4). clue(1,20,2). clue(1,23,2). clue(2,1,3). clue(2,5,1). clue(2,22,2).
clue(3,8,6). clue(3,10,2). clue(3,20,4). clue(3,25,3). clue(4,3,1). clue(4,13,3). clue(4,17,1). clue(5,5,4).
clue(5,11,3). clue(5,15,3). clue(5,18,1). clue(6,3,6). clue(6,9,2). clue(6,13,1). clue(6,19,1). clue(6,21,2).
clue(6,25,6). clue(7,12,2). clue(7,22,1). clue(8,6,4). clue(8,10,1). clue(8,16,12). clue(8,21,1). clue(8,24,2).
clue(9,2,4). clue(9,9,2). clue(9,14,8). clue(9,20,1). clue(9,22,1). clue(9,25,1). clue(10,4,3). clue(10,21,1).
clue(11,3,1). clue(11,5,1). clue(11,8,10). clue(11,22,4). clue(12,2,1). clue(12,4,1). clue(12,20,2). clue(13,1,3).
clue(13,3,1). clue(13,10,3). clue(13,15,3). clue(13,17,2). clue(13,21,1). clue(14,20,3). clue(15,3,1). clue(15,5,1).
clue(15,10,1). clue(15,13,10). clue(15,16,1). clue(16,4,1). clue(16,6,1). clue(16,9,1). clue(16,15,1). clue(16,22,16).
clue(17,7,2). clue(17,11,1). clue(17,14,1). clue(17,17,4). clue(17,19,3). clue(18,3,4). clue(18,5,2). clue(18,10,2).
clue(18,12,1). clue(18,15,2). clue(19,1,1). clue(19,8,3). clue(19,13,2). clue(20,5,3). clue(20,20,1). clue(20,24,9).
clue(21,7,4). clue(21,16,4). clue(22,3,2). clue(22,12,9). clue(22,14,4). clue(22,22,1). clue(23,20,1). clue(23,24,1).
clue(24,16,8). clue(24,25,2). clue(25,1,6). clue(25,7,12). clue(25,11,3). clue(25,23,6).
