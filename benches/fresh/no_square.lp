{ painted(1..n,1..n) }.
:- painted(R,C), painted(R+D,C), painted(R,C+D), painted(R+D,C+D), D = 1..n-1.
#maximize { 1,R,C : painted(R,C) }.
