% Tatami tilings with mats and half mats.
#const h=4. #const w=4.
{ across(1..h,1..w-1); down(1..h-1,1..w) }.
:- R = 1..h, C = 1..w, { across(R,C); across(R,C-1); down(R,C); down(R-1,C) } > 1.
:- R = 1..h-1, C = 1..w-1, not across(R,C), not across(R+1,C), not down(R,C), not down(R,C+1).
