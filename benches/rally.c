/* A referee that sends EXCHANGES lines, one at a time, and wants each back. */
#include <stdio.h>
#include <string.h>

#ifndef EXCHANGES
#define EXCHANGES 10000
#endif

int main(void) {
    char sent[32], heard[32];
    for (int number = 0; number < EXCHANGES; number++) {
        snprintf(sent, sizeof sent, "%d\n", number);
        if (fputs(sent, stdout) == EOF || fflush(stdout) == EOF) return 43;
        if (!fgets(heard, sizeof heard, stdin) || strcmp(sent, heard) != 0) return 43;
    }
    return 42;
}
