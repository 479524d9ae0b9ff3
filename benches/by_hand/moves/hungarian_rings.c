/* Two rings of N places that share two. Each ball's colour has two bits. */
typedef unsigned long State;
#include "search.h"
#ifndef N
#define N 7
#endif
static int ring[2][N];
static State goal;

static int is_goal(State state) { return state == goal; }

static void expand(State state) {
    for (int r = 0; r < 2; r++)
        for (int by = 1; by < N; by += N - 2) {
            State next = state;
            for (int i = 0; i < N; i++) {
                int from = 2 * ring[r][i], to = 2 * ring[r][(i + by) % N];
                next = (next & ~(3UL << to)) | (state >> from & 3) << to;
            }
            reach(next);
        }
}

int main(void) {
    State start = 0;
    for (int i = 0, spare = N; i < N; i++) {
        ring[0][i] = i;
        ring[1][i] = i == 0 ? 2 : i == 2 ? 0 : spare++;
    }
    for (int i = 0; i < 2 * N - 2; i++) {
        start |= (State)(i % 4) << 2 * i;
    }
    for (int colour = 0, at = 0; colour < 4; colour++)
        for (int i = colour; i < 2 * N - 2; i += 4) goal |= (State)colour << 2 * at++;
    return search(start);
}
