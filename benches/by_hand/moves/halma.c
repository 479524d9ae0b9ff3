/* Four men cross a board of side N by steps and chains of hops, with a bit for each square. */
typedef unsigned long State;
#include "search.h"
#ifndef N
#define N 8
#endif
static const State camp = 3 | 3 << N;

static int is_goal(State state) { return state == camp << (N - 2) * (N + 1); }

static State square(int r, int c) { return r < 0 || r >= N || c < 0 || c >= N ? 0 : 1UL << (r * N + c); }

static State hops(State others, int r, int c, State visited) {
    for (int dr = -1; dr <= 1; dr++)
        for (int dc = -1; dc <= 1; dc++) {
            State to = square(r + 2 * dr, c + 2 * dc) & ~others & ~visited;
            if (to && others & square(r + dr, c + dc)) visited = hops(others, r + 2 * dr, c + 2 * dc, visited | to);
        }
    return visited;
}

static void expand(State state) {
    for (State men = state; men; men &= men - 1) {
        int r = __builtin_ctzl(men) / N, c = __builtin_ctzl(men) % N;
        State others = state ^ square(r, c), ends = hops(others, r, c, square(r, c));
        for (int dr = -1; dr <= 1; dr++)
            for (int dc = -1; dc <= 1; dc++) ends |= square(r + dr, c + dc);
        for (ends &= ~state; ends; ends &= ends - 1) reach(others | (ends & -ends));
    }
}

int main(void) { return search(camp); }
