/* echo.c as a serving driver: its output is its input, which it need not even decode.
 * -DWRONG spoils one reply in ten. */
#define _GNU_SOURCE
#include <stdio.h>
#include <string.h>

int main(void) {
    static char line[1 << 16];
    while (fgets(line, sizeof line, stdin)) {
        char *key = strstr(line, "\"input\"");
        if (!key) return 1;
#ifdef WRONG
        /* An input ends with its number and a brace. */
        char *end = strstr(key, "7}");
        if (end) *end = '8';
#endif
        printf("%.*s\"output\"%s", (int)(key - line), line, key + strlen("\"input\""));
        fflush(stdout);
    }
    return 0;
}
