/* Water sort, with the tubes kept in order. A tube is a number in base 9 with its top last, and is known by the order
   in which it was first met. */
typedef unsigned __int128 State;
#include "search.h"
#define TUBES 10
static const int start[4 * TUBES] = {3, 8, 1, 5, 2, 6, 4, 8, 7, 1, 3, 2, 5, 4, 6, 7, 8, 2, 5, 1, 6, 3, 7, 4, 1, 5, 8, 6, 4, 7, 2, 3};
static int number[9 * 9 * 9 * 9], tube[1 << 12], met;

static State pack(const int *tubes) {
    int sorted[TUBES];
    for (int i = 0, j; i < TUBES; i++) {
        if (!number[tubes[i]]) tube[number[tubes[i]] = ++met] = tubes[i];
        for (j = i; j && sorted[j - 1] > number[tubes[i]]; j--) sorted[j] = sorted[j - 1];
        sorted[j] = number[tubes[i]];
    }
    State state = 0;
    for (int i = 0; i < TUBES; i++) state = state << 12 | sorted[i];
    return state;
}

static int is_goal(State state) {
    for (; state; state >>= 12)
        if (tube[state & 4095] % (1 + 9 + 81 + 729)) return 0;
    return 1;
}

static void expand(State state) {
    int tubes[TUBES];
    for (int i = 0; i < TUBES; i++) tubes[i] = tube[state >> 12 * i & 4095];
    for (int a = 0; a < TUBES; a++)
        for (int b = 0; b < TUBES; b++) {
            int from = tubes[a], to = tubes[b], colour = from % 9;
            if (a == b || !from || to >= 729 || (to && to % 9 != colour)) continue;
            while (tubes[a] % 9 == colour && tubes[b] < 729) tubes[a] /= 9, tubes[b] = 9 * tubes[b] + colour;
            reach(pack(tubes));
            tubes[a] = from, tubes[b] = to;
        }
}

int main(void) {
    int tubes[TUBES] = {0};
    for (int i = 0; i < 4 * TUBES; i++) tubes[i / 4] = 9 * tubes[i / 4] + start[i];
    return search(pack(tubes));
}
