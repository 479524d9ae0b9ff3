/* Toads and frogs. A state has a bit for each toad, and the place of the gap above those. */
typedef unsigned long State;
#include "search.h"
#define N 10

static int is_goal(State state) { return state == ((State)N << 32 | ((1 << N) - 1) << (N + 1)); }

static void expand(State state) {
    int gap = state >> 32;
    unsigned toads = state;
    for (int i = gap - 2; i <= gap + 2; i++) {
        if (i < 0 || i > 2 * N || i == gap) continue;
        unsigned is_toad = toads >> i & 1;
        if (is_toad == (i < gap) && (abs(i - gap) == 1 || (toads >> (i + gap) / 2 & 1) != is_toad))
            reach((State)i << 32 | (toads ^ is_toad << i ^ is_toad << gap));
    }
}

int main(void) { return search((State)N << 32 | ((1 << N) - 1)); }
