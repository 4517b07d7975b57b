# `make` builds what ./board-test-harness runs, so that its first reply is quick.
.PHONY: all
all:
	./board-test-harness < /dev/null
