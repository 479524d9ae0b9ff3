% The most marks with no four at the corners of a rectangle.
#const h=6. #const w=6.
{ mark(1..h,1..w) }.
:- mark(A,C), mark(A,D), mark(B,C), mark(B,D), A<B, C<D.
#maximize{ 1,R,C : mark(R,C) }.
