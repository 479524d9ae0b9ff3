/* The bridge and torch for fourteen, by Dijkstra's search with a bucket for each time. */
#include <stdio.h>
#include <stdlib.h>
#define N 14
static const int minutes[N] = {1, 2, 4, 6, 7, 9, 12, 15, 17, 20, 22, 25, 29, 31};
static int best[2 << N], *bucket[1024], filled[1024];

static void reach(int state, int time) {
    if (best[state] && best[state] <= time) return;
    best[state] = time;
    if (!(filled[time] & (filled[time] - 1))) bucket[time] = realloc(bucket[time], (2 * filled[time] + 1) * sizeof(int));
    bucket[time][filled[time]++] = state;
}

int main(void) {
    reach(0, 1);
    for (int time = 1;; time++)
        for (int i = 0; i < filled[time]; i++) {
            int state = bucket[time][i], here = (state >> N ? state : ~state) & ((1 << N) - 1);
            if (best[state] < time) continue;
            if (state == (2 << N) - 1) return printf("best=%d\n", time - 1) < 0;
            for (int a = here; a; a &= a - 1)
                for (int b = a; b; b &= b - 1) reach(state ^ ((a & -a) | (b & -b)) ^ 1 << N, time + minutes[__builtin_ctz(b)]);
        }
}
