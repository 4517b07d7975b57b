# `make` leaves ./run, the Backgammon driver. It needs a Rust toolchain.
ROOT := ../../..

.PHONY: all binary clean
all: run

binary:
	cargo build --release --locked --quiet --manifest-path $(ROOT)/Cargo.toml --target-dir $(ROOT)/target

run: binary
	printf '%s\n' '#!/bin/sh' 'exec "$$(dirname -- "$$0")/$(ROOT)/target/release/testfest" driver backgammon' > $@
	chmod +x $@

clean:
	rm -f run
