/* Sokoban. A state has a bit for each cell with a box, and the man's cell above those. */
typedef unsigned __int128 State;
#include "search.h"
static const char *level = "#########" "#..#....#" "#.B..B#.#" "#.#.x...#" "#..xx#B.#" "#.B#x...#" "#@......#" "#########";
static unsigned long marks;

static int is_goal(State state) { return (unsigned long)state == marks; }

static void expand(State state) {
    unsigned long boxes = state;
    for (int d = 0, steps[] = {-9, -1, 1, 9}; d < 4; d++) {
        int to = (int)(state >> 64) + steps[d], beyond = to + steps[d];
        if (level[to] == '#') continue;
        if (!(boxes >> to & 1)) reach((State)to << 64 | boxes);
        else if (level[beyond] != '#' && !(boxes >> beyond & 1)) reach((State)to << 64 | (boxes ^ 1ul << to ^ 1ul << beyond));
    }
}

int main(void) {
    State start = 0;
    for (int cell = 0; cell < 64; cell++) {
        marks |= (unsigned long)(level[cell] == 'x') << cell;
        start |= level[cell] == 'B' ? (State)1 << cell : level[cell] == '@' ? (State)cell << 64 : 0;
    }
    return search(start);
}
