/* Missionaries and cannibals, with ten bits for each party at each of three places, and the boat's place on top. */
typedef unsigned long State;
#include "search.h"
#ifndef N
#define N 100
#endif

static State party(State m, State c, int place) { return (m | c << 10) << 20 * place; }

static int is_goal(State state) { return (state >> 40 & 0xfffff) == party(N, N, 0); }

static int safe(int m, int c) { return m == 0 || m >= c; }

static void expand(State state) {
    int from = state >> 60, men[3], cannibals[3];
    for (int at = 0; at < 3; at++) men[at] = state >> 20 * at & 1023, cannibals[at] = state >> (20 * at + 10) & 1023;
    for (int to = 0; to < 3; to++)
        for (int m = 0; m <= 2 && m <= men[from]; m++)
            for (int c = m == 0; m + c <= 2 && c <= cannibals[from]; c++)
                if (to != from && safe(men[from] - m, cannibals[from] - c) && safe(men[to] + m, cannibals[to] + c))
                    reach((state - party(m, c, from) + party(m, c, to)) ^ (State)(from ^ to) << 60);
}

int main(void) { return search(party(N, N, 0)); }
