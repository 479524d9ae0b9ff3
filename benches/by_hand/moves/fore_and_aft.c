/* A bit for each black peg, with the holes in reading order, and above those the number of the empty hole. */
typedef unsigned long State;
#include "search.h"
#ifndef HEIGHT
#define HEIGHT 2
#endif
#ifndef WIDTH
#define WIDTH 6
#endif
enum { PEGS = HEIGHT * WIDTH - 1, HOLES = 2 * PEGS + 1 };
static const int steps[4][2] = {{0, -1}, {-1, 0}, {0, 1}, {1, 0}}; /* Black comes from the first two sides. */
static const State side = (1ul << PEGS) - 1, middle = (State)PEGS << 56;
static int beside[HOLES][4];

static int is_goal(State state) { return state == (side << (PEGS + 1) | middle); }

static void expand(State state) {
    int empty = state >> 56;
    State black = state << 8 >> 8;
    for (int d = 0; d < 4; d++) {
        State colour = d < 2;
        int from = beside[empty][d];
        if (from >= 0 && (black >> from & 1) != colour) from = beside[from][d];
        if (from >= 0 && (black >> from & 1) == colour) reach((black ^ colour << from ^ colour << empty) | (State)from << 56);
    }
}

int main(void) {
    int row[HOLES], col[HOLES], n = 0;
    for (int r = 1; r < 2 * HEIGHT; r++)
        for (int c = 1; c < 2 * WIDTH; c++)
            if ((r <= HEIGHT && c <= WIDTH) || (r >= HEIGHT && c >= WIDTH)) row[n] = r, col[n++] = c;
    for (int a = 0; a < HOLES; a++)
        for (int d = 0; d < 4; d++) {
            beside[a][d] = -1;
            for (int b = 0; b < HOLES; b++)
                if (row[b] == row[a] + steps[d][0] && col[b] == col[a] + steps[d][1]) beside[a][d] = b;
        }
    return search(side | middle);
}
