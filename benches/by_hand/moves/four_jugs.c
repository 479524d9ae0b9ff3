/* Four jugs, with a byte for each. */
typedef unsigned long State;
#include "search.h"
static const int holds[] = {240, 131, 97, 53};

static int is_goal(State state) { return state == 0x505050 || state == 0x7878; }

static void expand(State state) {
    for (int a = 0; a < 4; a++)
        for (int b = 0; b < 4; b++) {
            State has = state >> 8 * a & 255, room = holds[b] - (state >> 8 * b & 255), amount = has < room ? has : room;
            if (a != b && amount) reach(state - (amount << 8 * a) + (amount << 8 * b));
        }
}

int main(void) { return search(240); }
