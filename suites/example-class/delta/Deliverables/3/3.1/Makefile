SOURCE = ../../../src/checkers.c

run: $(SOURCE)
	cc -Wall -Wextra -Werror -o $@ $(SOURCE)
