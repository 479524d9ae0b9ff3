% Fill a box with N pentacubes.
#const a=2. #const b=4. #const c=5.
cell(1..a,1..b,1..c).
shape(0,0; 1,0; 2,0; 2,1; 3,1).
axis((1;-1),0,0; 0,(1;-1),0; 0,0,(1;-1)).
offset((A,B,C,D,E,F), I*A+J*D, I*B+J*E, I*C+J*F) :- axis(A,B,C), axis(D,E,F), A*D+B*E+C*F = 0, shape(I,J).
spot(O,X,Y,Z) :- offset(O,_,_,_), cell(X,Y,Z), cell(X+P,Y+Q,Z+R) : offset(O,P,Q,R).
covers(s(O,X,Y,Z),X+P,Y+Q,Z+R) :- spot(O,X,Y,Z), offset(O,P,Q,R).
{ used(S) : covers(S,X,Y,Z) } = 1 :- cell(X,Y,Z).
