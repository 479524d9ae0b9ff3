/* The Tower of Hanoi on four pegs, with two bits for each of ten discs. */
typedef unsigned long State;
#include "search.h"
#define DISCS 10

static int is_goal(State state) { return state == (1 << 2 * DISCS) - 1; }

static void expand(State state) {
    int top[] = {DISCS, DISCS, DISCS, DISCS};
    for (int disc = DISCS; disc--;) top[state >> 2 * disc & 3] = disc;
    for (int a = 0; a < 4; a++)
        for (int b = 0; b < 4; b++)
            if (top[a] < top[b]) reach(state ^ (State)(a ^ b) << 2 * top[a]);
}

int main(void) { return search(0); }
