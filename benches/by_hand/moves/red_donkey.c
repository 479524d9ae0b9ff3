/* Klotski. A state has, for each of the four shapes, a bit at the top left of every such block. */
typedef unsigned __int128 State;
#include "search.h"
/* A row has five bits, of which the last is the wall. */
static const unsigned shape[] = {0x63, 0x3, 0x21, 0x1}, tray = 0xf7bdef;

static int is_goal(State state) { return state >> 16 & 1; }

static void expand(State state) {
    unsigned full = 0;
    for (int s = 0; s < 4; s++) full |= (unsigned)(state >> 32 * s) * shape[s];
    for (int s = 0; s < 4; s++)
        for (unsigned left = state >> 32 * s; left; left &= left - 1) {
            int from = __builtin_ctz(left), steps[] = {-5, -1, 1, 5};
            unsigned barred = ~tray | (full ^ shape[s] << from);
            for (int d = 0, to; d < 4; d++)
                if ((to = from + steps[d]) >= 0 && !(shape[s] << to & barred))
                    reach(state ^ (State)(1u << from | 1u << to) << 32 * s);
        }
}

int main(void) {
    State tall = 1 | 1 << 3 | 1 << 10 | 1 << 13, small = 1 << 16 | 1 << 17 | 1 << 20 | 1 << 23;
    return search(1 << 1 | (State)(1 << 11) << 32 | tall << 64 | small << 96);
}
