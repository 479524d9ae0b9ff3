/* Sliding robots. A state has a byte for each, with the three helpers in order. */
typedef unsigned long State;
#include "search.h"
static const char *room =
    "....#......#...." "................" ".#.......#......" "......#.......#." "................" "#..#.......#...."
    "........x......." ".....#.#........" ".......##....#.." "..#............." "..........#....#" "....#..........."
    "#...........#..." "......#........." ".#.......#....#." ".....#......#...";
static int next[256][4];

static int is_goal(State state) { return room[state & 255] == 'x'; }

static void expand(State state) {
    for (int k = 0; k < 4; k++)
        for (int d = 0; d < 4; d++) {
            int at[] = {state & 255, state >> 8 & 255, state >> 16 & 255, state >> 24}, end = at[k], to;
            while ((to = next[end][d]) >= 0 && to != at[0] && to != at[1] && to != at[2] && to != at[3]) end = to;
            if (end == at[k]) continue;
            at[k] = end;
            for (int i = 0; i < 3; i++) {
                int *pair = at + 1 + i % 2, low = pair[0] < pair[1] ? pair[0] : pair[1];
                pair[1] += pair[0] - low, pair[0] = low;
            }
            reach(at[0] | at[1] << 8 | at[2] << 16 | (State)at[3] << 24);
        }
}

int main(void) {
    for (int cell = 0; cell < 256; cell++)
        for (int d = 0; d < 4; d++) {
            int r = cell / 16 + (d == 0) - (d == 1), c = cell % 16 + (d == 2) - (d == 3);
            next[cell][d] = r < 0 || r > 15 || c < 0 || c > 15 || room[16 * r + c] == '#' ? -1 : 16 * r + c;
        }
    return search(15 << 8 | 240 << 16 | 255ul << 24);
}
