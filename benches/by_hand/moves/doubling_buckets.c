/* Three buckets, with 20 bits for each. */
typedef unsigned long State;
#include "search.h"
#ifndef START
#define START 100003, 271828, 314159
#endif

static State pints(State state, int bucket) { return state >> 20 * bucket & 0xfffff; }

static int is_goal(State state) { return !pints(state, 0) || !pints(state, 1) || !pints(state, 2); }

static void expand(State state) {
    for (int a = 0; a < 3; a++)
        for (int b = 0; b < 3; b++) {
            State amount = pints(state, b);
            if (a != b && pints(state, a) >= amount) reach(state - (amount << 20 * a) + (amount << 20 * b));
        }
}

int main(void) {
    const State start[] = {START};
    return search(start[0] | start[1] << 20 | start[2] << 40);
}
