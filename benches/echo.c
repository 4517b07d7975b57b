/* The small native driver: its reply is its input, or else the files that it is given.
 * -DTALLY='"path"' notes each start in that file, and -DWRONG spoils about one reply in ten. */
#include <fcntl.h>
#include <unistd.h>

static int echo(int input) {
    static char bytes[1 << 16];
    for (ssize_t length; (length = read(input, bytes, sizeof bytes)) > 0;) {
#ifdef WRONG
        /* An input ends with its number, a brace and a line break. */
        if (length > 3 && bytes[length - 3] == '7') bytes[length - 3] = '8';
#endif
        if (write(1, bytes, length) != length) return 1;
    }
    return 0;
}

int main(int count, char **words) {
#ifdef TALLY
    if (write(open(TALLY, O_WRONLY | O_APPEND | O_CREAT, 0600), ".", 1) != 1) return 1;
#endif
    for (int word = 1; word < count; word++) {
        if (echo(open(words[word], O_RDONLY))) return 1;
    }
    return count == 1 ? echo(0) : 0;
}
