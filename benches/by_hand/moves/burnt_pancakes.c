/* Burnt pancakes by iterative deepening. A flip mends at most one pair of neighbours that do not count up by one. */
#include <stdio.h>
#define N 10
static int stack[] = {-3, 7, 1, -9, 5, -10, 2, 8, -6, 4, N + 1};

static void flip(int k) {
    for (int i = 0, j = k - 1; i <= j; i++, j--) {
        int top = stack[i];
        stack[i] = -stack[j], stack[j] = -top;
    }
}

static int solve(int left, int gaps, int last) {
    if (!gaps) return 1;
    for (int k = 1; k <= N; k++) {
        int after = gaps - (stack[k] - stack[k - 1] != 1) + (stack[k] + stack[0] != 1);
        if (k == last || after >= left) continue;
        flip(k);
        if (solve(left - 1, after, k)) return 1;
        flip(k);
    }
    return 0;
}

int main(void) {
    int gaps = 0, flips;
    for (int i = 0; i < N; i++) gaps += stack[i + 1] - stack[i] != 1;
    for (flips = gaps; !solve(flips, gaps, 0);) flips++;
    printf("best=%d\n", flips);
}
