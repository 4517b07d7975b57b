SOURCE = ../../../src/backgammon.rs

run: $(SOURCE)
	rustc --edition 2021 -o $@ $(SOURCE)
