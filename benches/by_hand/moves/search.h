/* Breadth-first search. Define State, and expand(state), which calls reach(next) for each move, and is_goal(state). */
#include <stdio.h>
#include <stdlib.h>
static void expand(State state);
static int is_goal(State state);
static State *queue, *table; /* A slot of the table holds its state plus one. */
static size_t seen, slots = 1 << 12;
static int depth;

static State *slot_for(State state) {
    unsigned long folded = (unsigned long)state ^ (unsigned long)(state >> 32 >> 32) * 0xc2b2ae3d27d4eb4f;
    size_t at = folded * 0x9e3779b97f4a7c15 >> __builtin_clzl(slots - 1);
    while (table[at] && table[at] != state + 1) at = (at + 1) & (slots - 1);
    return &table[at];
}

static void reach(State state) {
    State *slot = slot_for(state);
    if (*slot) return;
    if (is_goal(state)) exit(printf("best=%d\n", depth) < 0);
    *slot = state + 1;
    queue[seen++] = state;
    if (2 * seen < slots) return;
    free(table);
    table = calloc(slots *= 2, sizeof(State));
    queue = realloc(queue, slots / 2 * sizeof(State));
    for (size_t at = 0; at < seen; at++) *slot_for(queue[at]) = queue[at] + 1;
}

static int search(State start) {
    queue = malloc(slots / 2 * sizeof(State));
    table = calloc(slots, sizeof(State));
    reach(start);
    for (size_t next = 0; next < seen;) {
        depth++;
        for (size_t end = seen; next < end; next++) expand(queue[next]);
    }
    return puts("none") < 0;
}
