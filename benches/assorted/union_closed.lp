% Union-closed families of non-empty sets, which are bit masks.
#const n=5. #const most=31.
{ member(1..2**n-1) } most.
:- member(A), member(B), A<B, not member(A?B).
