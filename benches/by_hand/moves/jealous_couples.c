/* Eight jealous couples. A state has a bit for each husband, each wife and the boat that is over. */
typedef unsigned long State;
#include "search.h"
static int parties[1 << 12], count;

static int is_safe(int group) { return !(group & 255) || !(group >> 8 & ~group & 255); }

static int is_goal(State state) { return (state & 0xffff) == 0xffff; }

static void expand(State state) {
    int here = state >> 16 ? state : ~state;
    for (int i = 0; i < count; i++) {
        State next = state ^ parties[i] ^ 1 << 16;
        if (!(parties[i] & ~here) && is_safe(next) && is_safe(~next)) reach(next);
    }
}

int main(void) {
    for (int party = 1; party < 1 << 16; party++)
        if (__builtin_popcount(party) <= 4 && is_safe(party)) parties[count++] = party;
    return search(0);
}
