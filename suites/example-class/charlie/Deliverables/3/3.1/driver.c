/* A Backgammon driver that keeps a count for each colour and position. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BAR = 0, HOME = 25, CHECKERS = 15, END = -1 };

static int counts[2][HOME + 1];

/* The next word of the request as a number: a colour is 0 or 1, a position BAR to HOME. */
static int next(void) {
    char word[32];
    if (scanf("%*[^a-z0-9]%31[a-z0-9-]", word) != 1) return END;
    if (strcmp(word, "white") == 0) return 1;
    if (strcmp(word, "home") == 0) return HOME;
    return atoi(word); /* 0 for "black" and "bar" */
}

static void print_side(int color) {
    const char *comma = "";
    for (int at = BAR; at <= HOME; at++) {
        for (int i = 0; i < counts[color][at]; i++, comma = ",") {
            if (at == BAR) printf("%s\"bar\"", comma);
            else if (at == HOME) printf("%s\"home\"", comma);
            else printf("%s%d", comma, at);
        }
    }
}

int main(void) {
    next(); /* The key is not needed, since only a query lacks a third word. */
    for (int side = 0; side < 2; side++) {
        int color = next();
        for (int i = 0; i < CHECKERS; i++) counts[color][next()]++;
    }

    for (int color; (color = next()) != END;) {
        int from = next();
        int to = next();
        if (to == END) {
            printf("%d\n", counts[color][from]);
            return 0;
        }
        counts[color][from]--;
        counts[color][to]++;
        /* Planted bug: a lone opposing checker is hit, although both colours may share a point. */
        if (to != BAR && to != HOME && counts[!color][to] == 1) {
            counts[!color][to] = 0;
            counts[!color][BAR]++;
        }
    }

    printf("{\"black\":[");
    print_side(0);
    printf("],\"white\":[");
    print_side(1);
    printf("]}\n");
    return 0;
}
