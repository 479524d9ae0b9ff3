/* A bit for each person who is over the river, and one above them for the boat. */
typedef unsigned long State;
#include "search.h"
#ifndef N
#define N 18
#endif
static const State everyone = (1ul << N) - 1, boat = 1ul << N;
static State crews[N * N * N];
static int crew_count;

static int weight(int person) { return 30 + 5 * person; }

static int is_goal(State state) { return (state & everyone) == everyone; }

static void expand(State state) {
    State here = state & boat ? state : ~state;
    for (int i = 0; i < crew_count; i++)
        if ((here & crews[i]) == crews[i]) reach(state ^ crews[i] ^ boat);
}

int main(void) {
    for (int a = 0; a < N; a++) {
        crews[crew_count++] = 1ul << a;
        for (int b = 0; b < a; b++) {
            if (weight(a) + weight(b) <= weight(N - 1)) crews[crew_count++] = 1ul << a | 1ul << b;
            for (int c = 0; c < b; c++)
                if (weight(a) + weight(b) + weight(c) <= weight(N - 1)) crews[crew_count++] = 1ul << a | 1ul << b | 1ul << c;
        }
    }
    return search(0);
}
