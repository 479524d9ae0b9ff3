/* Cubes that roll in a tray. Each cell has three bits: the way that its cube's black face looks, or EMPTY. */
typedef unsigned long State;
#include "search.h"
#ifndef ROWS
#define ROWS 2
#define COLS 4
#endif
enum { UP, DOWN, NORTH, SOUTH, WEST, EAST, EMPTY };
static const int steps[4][2] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}};
static State goal;

static int is_goal(State state) { return state == goal; }

static int rolled(int face, int way) {
    return face == UP ? way : face == way ? DOWN : face == DOWN ? way ^ 1 : face == (way ^ 1) ? UP : face;
}

static void expand(State state) {
    int gap = 0;
    while ((state >> 3 * gap & 7) != EMPTY) gap++;
    for (int i = 0; i < 4; i++) {
        int r = gap / COLS - steps[i][0], c = gap % COLS - steps[i][1], from = r * COLS + c;
        if (r < 0 || r >= ROWS || c < 0 || c >= COLS) continue;
        State face = state >> 3 * from & 7;
        reach(state ^ (face ^ EMPTY) << 3 * from ^ (State)(EMPTY ^ rolled(face, NORTH + i)) << 3 * gap);
    }
}

int main(void) {
    State start = 0;
    for (int at = 0; at < ROWS * COLS; at++) {
        start |= (State)(at == COLS + 1 ? EMPTY : UP) << 3 * at;
        goal |= (State)(at == COLS + 1 ? EMPTY : DOWN) << 3 * at;
    }
    return search(start);
}
