name: CI
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    env:
      CHROMIUM: google-chrome
    steps:
      - uses: actions/checkout@v4
      # The sandbox's tests and the Slurm cluster need user namespaces.
      - run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/run
      - uses: ./
        with:
          command: verify
          path: Deliverables
          args: --min-cases 5 --strength
