# Planted fault: board.c was never handed in, so make fails and the team has no driver.
run: board.c
	cc -Wall -Wextra -Werror -o $@ board.c
