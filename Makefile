# The tools that ci/install fetches come first.
export PATH := $(CURDIR)/target/tools/venv/bin:$(CURDIR)/target/tools/conda/bin:$(PATH)

.PHONY: build test test-extra stress bench

build:
	cargo build --release --locked

# Everything that needs only Rust and a Unix shell.
test:
	ci/lint-rust
	cargo test --locked --workspace
	TESTFEST_PORTABLE=1 cargo test --locked --test cli -- hostile:: run:: fest::
	ci/check-deliverables

# What needs Python, Node, Java, a browser or other tools. It installs those that are missing.
test-extra:
	ci/install extra
	ci/lint-other
	cargo test --locked --test runtimes
	TESTFEST=$(CURDIR)/target/debug/testfest npm test
	ci/check-install

stress: build
	python3 ci/stress.py target/release/testfest

# ONLY names some of: spawning reading sizes fest serving tables dialogue deadlines
bench: build
	ci/install bench
	PATH="$(CURDIR)/target/release:$$PATH" python3 benches/bench.py $(ONLY)
