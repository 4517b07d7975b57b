# Replace OWNER with the account that hosts testfest.
name: Conformance
on: [push, pull_request]
jobs:
  shard:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
      - run: make
      - uses: OWNER/testfest@main
        continue-on-error: true # The merge is the gate.
        with:
          path: tests
          driver: ./run
          args: --shard ${{ matrix.shard }}/4 --json shard-${{ matrix.shard }}.json --no-github
      - uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.shard }}
          path: shard-${{ matrix.shard }}.json
  merge:
    needs: shard
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: cargo install --locked --git https://github.com/OWNER/testfest
      - run: testfest merge shard-*.json --junit junit.xml
