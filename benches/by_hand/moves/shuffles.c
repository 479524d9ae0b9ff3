/* Twelve numbers and moves that permute them, breadth first from both ends. With TOP_SPIN a move reverses four
   neighbours in a ring; otherwise it shifts a row or a column of a 3 by 4 torus. */
#include <stdio.h>
#include <stdlib.h>
#define BITS 21
typedef unsigned long State;
static int from[14][12], moves;
static State *queue[2], *table[2];
static size_t seen[2], done[2];

static State *slot_for(int side, State state) {
    size_t at = state * 0x9e3779b97f4a7c15 >> (64 - BITS);
    while (table[side][at] && table[side][at] != state) at = (at + 1) % (1 << BITS);
    return &table[side][at];
}

int main(void) {
    for (int m = 0; m < 14; m++)
        for (int i = 0; i < 12; i++) from[m][i] = i;
#ifdef TOP_SPIN
    int start[] = {7, 2, 11, 5, 9, 1, 12, 4, 8, 3, 10, 6};
    for (; moves < 12; moves++)
        for (int k = 0; k < 4; k++) from[moves][(moves + k) % 12] = (moves + 3 - k) % 12;
#else
    int start[] = {12, 7, 2, 9, 4, 11, 6, 1, 8, 3, 10, 5};
    for (; moves < 6; moves++)
        for (int c = 0, r = moves / 2; c < 4; c++) from[moves][4 * r + c] = 4 * r + (c + 1 + moves % 2 * 2) % 4;
    for (; moves < 14; moves++)
        for (int r = 0, c = moves / 2 - 3; r < 3; r++) from[moves][4 * r + c] = 4 * ((r + 1 + moves % 2) % 3) + c;
#endif
    for (int side = 0; side < 2; side++) {
        State end = 0;
        for (int i = 0; i < 12; i++) end |= (State)(side ? i + 1 : start[i]) << 4 * i;
        queue[side] = malloc(sizeof(State) << BITS), table[side] = calloc(1 << BITS, sizeof(State));
        *slot_for(side, end) = queue[side][seen[side]++] = end;
    }
    for (int depth = 1;; depth++)
        for (size_t side = depth % 2, end = seen[side]; done[side] < end; done[side]++)
            for (int m = 0; m < moves; m++) {
                State state = queue[side][done[side]], next = 0, *slot;
                for (int i = 0; i < 12; i++) next |= (state >> 4 * from[m][i] & 15) << 4 * i;
                if (*(slot = slot_for(side, next))) continue;
                if (*slot_for(!side, next)) return printf("best=%d\n", depth) < 0;
                if (seen[side] > 7 << (BITS - 3)) abort();
                *slot = queue[side][seen[side]++] = next;
            }
}
