# The tools that ci/install fetches come first.
export PATH := $(CURDIR)/target/tools/venv/bin:$(CURDIR)/target/tools/conda/bin:$(PATH)
STATIC := x86_64-unknown-linux-musl
MACOS := aarch64-apple-darwin x86_64-apple-darwin

.PHONY: build test lint test-portable test-extra test-release dist check-macos stress bench

build:
	cargo build --release --locked

# Every crate's tests, and those of the binary that need only a Unix shell.
test:
	cargo test --locked

lint:
	ci/lint-rust

# Starts and waits for processes as on a system other than Linux.
test-portable:
	TESTFEST_PORTABLE=1 cargo test --locked --test cli -- hostile:: run:: fest:: snapshots::

# What needs Python, Node, Java, a browser or other tools. It installs those that are missing.
test-extra:
	ci/install extra
	ci/lint-other
	cargo test --locked --test runtimes
	ci/check-systems
	ci/check-slurm target/debug/testfest
	TESTFEST=$(CURDIR)/target/debug/testfest npm test

# What a grader or a user builds. The first two and `stress` share one release build.
test-release:
	ci/check-deliverables
	ci/check-install
	$(MAKE) dist TARGETS=$(STATIC)
	TESTFEST_BINARY=$(CURDIR)/target/$(STATIC)/release/testfest \
		cargo test --locked --test cli

# Builds and checks the packages. TARGETS names some of those in ci/dist.
dist:
	ci/install dist $(TARGETS)
	ci/dist $(TARGETS)
	ci/check-dist

# Type-checks for macOS on Linux, which cannot link for it.
check-macos:
	ci/install dist $(MACOS)
	rustup --quiet target add $(MACOS)
	cargo-zigbuild check --locked $(MACOS:%=--target %)

stress: build
	python3 ci/stress.py target/release/testfest

# ONLY names some of: spawning programs reading sizes fest trees serving tables dialogue deadlines warm warm_class crowd
bench: build
	ci/install bench
	PATH="$(CURDIR)/target/release:$$PATH" python3 benches/bench.py $(ONLY)
