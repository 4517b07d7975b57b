/* A Backgammon driver that keeps each checker's position as the text it was read as. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECKERS 15
#define GAPS "{}[],: \t\r\n" /* Quotes stay, so a position can be printed back as it is. */

static const char *black[CHECKERS], *white[CHECKERS];

static const char *token(void) { return strtok(NULL, GAPS); }

static int same(const char *a, const char *b) { return strcmp(a, b) == 0; }

static const char **side(const char *color) { return same(color, "\"black\"") ? black : white; }

static int rank(const char *position) {
    return same(position, "\"home\"") - same(position, "\"bar\"");
}

static int compare(const void *left, const void *right) {
    const char *a = *(const char *const *)left, *b = *(const char *const *)right;
    /* Planted bug: points are compared as text, so 12 comes before 5. */
    return rank(a) != rank(b) ? rank(a) - rank(b) : strcmp(a, b);
}

static void print_sorted(const char *before, const char **checkers, const char *after) {
    qsort(checkers, CHECKERS, sizeof *checkers, compare);
    for (int i = 0; i < CHECKERS; i++) printf("%s%s", i ? ", " : before, checkers[i]);
    fputs(after, stdout);
}

int main(void) {
    static char text[1 << 20];
    if (fread(text, 1, sizeof text - 1, stdin) == 0) return 1;

    strtok(text, GAPS);
    for (int colors = 0; colors < 2; colors++) {
        const char **checkers = side(token());
        for (int i = 0; i < CHECKERS; i++) checkers[i] = token();
    }

    for (const char *color = token(); color; color = token()) {
        const char **checkers = side(color);
        const char *from = token();
        const char *to = token();
        int count = 0, last = 0;
        for (int i = 0; i < CHECKERS; i++) {
            if (same(checkers[i], from)) {
                count++;
                last = i;
            }
        }
        if (!to) { /* Two words make a query. */
            printf("%d\n", count);
            return 0;
        }
        checkers[last] = to;
    }

    print_sorted("{\"black\": [", black, "], ");
    print_sorted("\"white\": [", white, "]}\n");
    return 0;
}
