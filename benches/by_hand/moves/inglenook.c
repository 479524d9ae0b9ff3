/* Three sidings and the engine's wagons are stacks of four bits a wagon, with the outermost lowest. */
typedef unsigned long State;
#include "search.h"
#ifndef TRAIN
#define TRAIN 0x74821
#endif
enum { ENGINE = 3 };
static const int room[] = {5, 3, 3, 3}, offset[] = {0, 20, 32, 44};

static State track(State state, int t) { return state >> offset[t] & ((1ul << 4 * room[t]) - 1); }

static int is_goal(State state) { return track(state, 0) == TRAIN; }

static void shunt(State state, int from, int to) {
    State source = track(state, from), target = track(state, to);
    State rest = state ^ source << offset[from] ^ target << offset[to];
    while (source && !(target >> 4 * (room[to] - 1))) {
        target = target << 4 | (source & 15);
        source >>= 4;
        reach(rest | source << offset[from] | target << offset[to]);
    }
}

static void expand(State state) {
    for (int s = 0; s < 3; s++) {
        shunt(state, s, ENGINE);
        shunt(state, ENGINE, s);
    }
}

int main(void) { return search(0x12345 | 0x678ul << offset[1]); }
