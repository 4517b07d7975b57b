run: driver.c
	cc -Wall -Wextra -Werror -o $@ driver.c
