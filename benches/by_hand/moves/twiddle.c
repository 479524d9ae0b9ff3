/* Four bits for each tile, in reading order. */
typedef unsigned long State;
#include "search.h"
#ifndef HEIGHT
#define HEIGHT 3
#endif
#ifndef WIDTH
#define WIDTH 3
#endif
static State sorted;

static int is_goal(State state) { return state == sorted; }

static void expand(State state) {
    for (int r = 0; r < HEIGHT - 1; r++)
        for (int c = 0; c < WIDTH - 1; c++) {
            int at = r * WIDTH + c, block[] = {at, at + 1, at + WIDTH + 1, at + WIDTH};
            for (int turn = 1; turn < 4; turn += 2) {
                State next = state;
                for (int i = 0; i < 4; i++)
                    next = (next & ~(15ul << 4 * block[i])) | (state >> 4 * block[(i + turn) % 4] & 15) << 4 * block[i];
                reach(next);
            }
        }
}

int main(void) {
    State start = 0;
    for (State i = 0; i < HEIGHT * WIDTH; i++) {
        sorted |= i << 4 * i;
        start = start << 4 | i;
    }
    return search(start);
}
