% Detour. Draw one loop through every cell. A number counts the cells of its room in which the loop turns.
#const n = 18.
cell((1..n,1..n)).
edge((R,C),(R,C+1)) :- cell((R,C)), cell((R,C+1)).
edge((R,C),(R+1,C)) :- cell((R,C)), cell((R+1,C)).
{ line(A,B) } :- edge(A,B).
link(A,B; B,A) :- line(A,B).
:- cell(A), #count { B : link(A,B) } != 2.

reached((1,1)).
reached(B) :- reached(A), link(A,B).
:- cell(A), not reached(A).

turn(R,C) :- link((R,C),(R,_)), link((R,C),(_,C)).
:- clue(Room,N), #count { R,C : turn(R,C), room(R,C,Room) } != N.
#show line/2.

room(1,1,1). room(1,2,1). room(1,3,1). room(1,4,2). room(1,5,2). room(1,6,2). room(1,7,3). room(1,8,3). room(1,9,3).
room(1,10,3). room(1,11,4). room(1,12,4). room(1,13,4). room(1,14,5). room(1,15,6). room(1,16,6). room(1,17,6).
room(1,18,6). room(2,1,1). room(2,2,1). room(2,3,7). room(2,4,7). room(2,5,2). room(2,6,2). room(2,7,2). room(2,8,2).
room(2,9,3). room(2,10,3). room(2,11,3). room(2,12,3). room(2,13,4). room(2,14,5). room(2,15,6). room(2,16,6).
room(2,17,8). room(2,18,6). room(3,1,1). room(3,2,1). room(3,3,1). room(3,4,7). room(3,5,9). room(3,6,9). room(3,7,9).
room(3,8,9). room(3,9,9). room(3,10,10). room(3,11,10). room(3,12,10). room(3,13,11). room(3,14,5). room(3,15,5).
room(3,16,8). room(3,17,8). room(3,18,8). room(4,1,12). room(4,2,13). room(4,3,14). room(4,4,7). room(4,5,9).
room(4,6,9). room(4,7,15). room(4,8,16). room(4,9,16). room(4,10,10). room(4,11,10). room(4,12,10). room(4,13,17).
room(4,14,17). room(4,15,5). room(4,16,8). room(4,17,8). room(4,18,18). room(5,1,12). room(5,2,13). room(5,3,14).
room(5,4,19). room(5,5,20). room(5,6,9). room(5,7,21). room(5,8,16). room(5,9,16). room(5,10,16). room(5,11,16).
room(5,12,16). room(5,13,22). room(5,14,23). room(5,15,5). room(5,16,24). room(5,17,18). room(5,18,18). room(6,1,12).
room(6,2,12). room(6,3,25). room(6,4,19). room(6,5,20). room(6,6,20). room(6,7,21). room(6,8,26). room(6,9,26).
room(6,10,27). room(6,11,28). room(6,12,22). room(6,13,22). room(6,14,29). room(6,15,29). room(6,16,24). room(6,17,18).
room(6,18,18). room(7,1,25). room(7,2,25). room(7,3,25). room(7,4,19). room(7,5,30). room(7,6,20). room(7,7,31).
room(7,8,27). room(7,9,27). room(7,10,27). room(7,11,27). room(7,12,22). room(7,13,22). room(7,14,22). room(7,15,29).
room(7,16,24). room(7,17,24). room(7,18,18). room(8,1,25). room(8,2,25). room(8,3,32). room(8,4,19). room(8,5,33).
room(8,6,20). room(8,7,31). room(8,8,31). room(8,9,31). room(8,10,34). room(8,11,34). room(8,12,34). room(8,13,35).
room(8,14,35). room(8,15,24). room(8,16,24). room(8,17,24). room(8,18,24). room(9,1,36). room(9,2,32). room(9,3,32).
room(9,4,32). room(9,5,33). room(9,6,33). room(9,7,37). room(9,8,37). room(9,9,31). room(9,10,31). room(9,11,34).
room(9,12,34). room(9,13,35). room(9,14,35). room(9,15,35). room(9,16,38). room(9,17,38). room(9,18,38). room(10,1,36).
room(10,2,32). room(10,3,32). room(10,4,33). room(10,5,33). room(10,6,33). room(10,7,37). room(10,8,37). room(10,9,37).
room(10,10,39). room(10,11,34). room(10,12,40). room(10,13,40). room(10,14,35). room(10,15,35). room(10,16,35).
room(10,17,38). room(10,18,41). room(11,1,36). room(11,2,36). room(11,3,42). room(11,4,43). room(11,5,43).
room(11,6,44). room(11,7,37). room(11,8,45). room(11,9,39). room(11,10,39). room(11,11,46). room(11,12,40).
room(11,13,40). room(11,14,40). room(11,15,47). room(11,16,47). room(11,17,41). room(11,18,41). room(12,1,36).
room(12,2,48). room(12,3,42). room(12,4,43). room(12,5,49). room(12,6,44). room(12,7,44). room(12,8,44). room(12,9,39).
room(12,10,39). room(12,11,46). room(12,12,40). room(12,13,40). room(12,14,50). room(12,15,47). room(12,16,41).
room(12,17,41). room(12,18,41). room(13,1,51). room(13,2,52). room(13,3,42). room(13,4,42). room(13,5,49).
room(13,6,44). room(13,7,44). room(13,8,53). room(13,9,53). room(13,10,39). room(13,11,39). room(13,12,54).
room(13,13,47). room(13,14,47). room(13,15,47). room(13,16,55). room(13,17,55). room(13,18,56). room(14,1,51).
room(14,2,51). room(14,3,51). room(14,4,57). room(14,5,49). room(14,6,49). room(14,7,58). room(14,8,53). room(14,9,53).
room(14,10,54). room(14,11,54). room(14,12,54). room(14,13,47). room(14,14,59). room(14,15,59). room(14,16,55).
room(14,17,56). room(14,18,56). room(15,1,60). room(15,2,60). room(15,3,61). room(15,4,49). room(15,5,49).
room(15,6,49). room(15,7,58). room(15,8,53). room(15,9,53). room(15,10,62). room(15,11,54). room(15,12,54).
room(15,13,63). room(15,14,59). room(15,15,59). room(15,16,55). room(15,17,56). room(15,18,56). room(16,1,60).
room(16,2,60). room(16,3,61). room(16,4,61). room(16,5,49). room(16,6,64). room(16,7,58). room(16,8,65). room(16,9,53).
room(16,10,62). room(16,11,62). room(16,12,63). room(16,13,63). room(16,14,59). room(16,15,66). room(16,16,66).
room(16,17,56). room(16,18,56). room(17,1,67). room(17,2,67). room(17,3,61). room(17,4,68). room(17,5,64).
room(17,6,64). room(17,7,58). room(17,8,58). room(17,9,69). room(17,10,62). room(17,11,70). room(17,12,70).
room(17,13,63). room(17,14,59). room(17,15,66). room(17,16,66). room(17,17,66). room(17,18,56). room(18,1,67).
room(18,2,67). room(18,3,64). room(18,4,64). room(18,5,64). room(18,6,69). room(18,7,69). room(18,8,69). room(18,9,69).
room(18,10,71). room(18,11,70). room(18,12,70). room(18,13,72). room(18,14,59). room(18,15,59). room(18,16,66).
room(18,17,73). room(18,18,73).
clue(2,5). clue(3,0). clue(4,0). clue(5,4). clue(6,5). clue(7,4). clue(8,6). clue(9,5). clue(10,2). clue(11,1).
clue(12,0). clue(13,2). clue(14,1). clue(15,1). clue(16,6). clue(18,4). clue(19,2). clue(20,3). clue(21,1). clue(22,6).
clue(25,3). clue(26,2). clue(27,3). clue(28,1). clue(29,2). clue(30,0). clue(31,4). clue(32,4). clue(33,4). clue(34,6).
clue(36,3). clue(37,3). clue(38,3). clue(39,5). clue(40,7). clue(41,6). clue(42,4). clue(43,2). clue(44,5). clue(45,1).
clue(46,1). clue(47,7). clue(48,0). clue(49,5). clue(50,1). clue(51,2). clue(52,1). clue(53,7). clue(54,6). clue(55,3).
clue(56,5). clue(57,1). clue(59,5). clue(60,3). clue(61,3). clue(62,4). clue(63,4). clue(64,5). clue(66,2). clue(67,3).
clue(68,1). clue(69,3). clue(70,2). clue(71,0). clue(73,1).
