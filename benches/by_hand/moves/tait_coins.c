/* A bit for each silver coin, and above those the place of the gap. */
typedef unsigned long State;
#include "search.h"
#ifndef N
#define N 9
#endif

static int is_goal(State state) { return state == ((1ul << N) - 1) << (N + 2); }

static void expand(State state) {
    int gap = state >> 32;
    State silver = state & 0xffffffff;
    for (State at = 0; at <= 2 * N; at++)
        if (abs((int)at - gap) > 1) reach((silver & ~(3ul << at)) | (silver >> at & 3) << gap | at << 32);
}

int main(void) {
    State start = 2ul * N << 32;
    for (int i = 0; i < N; i++) start |= 1ul << 2 * i;
    return search(start);
}
