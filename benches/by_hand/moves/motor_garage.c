/* Four bits for each square of the floor: its car, or 0. */
typedef unsigned long State;
#include "search.h"
#ifndef PLAN
#define PLAN "1###4", "20005", "3#0#6", "0###0"
#endif
enum { WIDTH = 5 };
static int ends[32][2], links;
static State swapped;

static int is_goal(State state) { return state == swapped; }

static void expand(State state) {
    for (int i = 0; i < links; i++) {
        int a = 4 * ends[i][0], b = 4 * ends[i][1];
        State x = state >> a & 15, y = state >> b & 15;
        if (!x != !y) reach(state ^ (x | y) << a ^ (x | y) << b);
    }
}

int main(void) {
    const char *plan[] = {PLAN};
    int square[8][WIDTH], n = 0;
    State start = 0;
    for (size_t r = 0; r < sizeof plan / sizeof *plan; r++)
        for (int c = 0; c < WIDTH; c++) {
            if (plan[r][c] == '#') continue;
            start |= (State)(plan[r][c] - '0') << 4 * n;
            swapped |= (State)(plan[r][WIDTH - 1 - c] - '0') << 4 * n;
            if (r && plan[r - 1][c] != '#') ends[links][0] = n, ends[links++][1] = square[r - 1][c];
            if (c && plan[r][c - 1] != '#') ends[links][0] = n, ends[links++][1] = square[r][c - 1];
            square[r][c] = n++;
        }
    return search(start);
}
