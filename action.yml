name: testfest
description: Run a JSON driver on inputN/outputN fixtures, with annotations and a job summary.
inputs:
  command:
    description: run, verify or fest
    default: run
  path:
    description: Where the cases are; under fest, the teams' checkouts
    default: .
  driver:
    description: The program to test; under fest, every team's driver
  oracle:
    description: A program that gives the right replies
  args:
    description: More flags, split at white space outside quotes
runs:
  using: composite
  steps:
    - name: Install testfest
      shell: bash
      # rustup would obey a rust-toolchain.toml in or above the current directory.
      run: cd / && cargo install --locked --quiet --path "$GITHUB_ACTION_PATH"
    - name: Run testfest
      shell: bash
      run: '"$GITHUB_ACTION_PATH/ci/action"'
      env:
        INPUT_COMMAND: ${{ inputs.command }}
        INPUT_PATH: ${{ inputs.path }}
        INPUT_DRIVER: ${{ inputs.driver }}
        INPUT_ORACLE: ${{ inputs.oracle }}
        INPUT_ARGS: ${{ inputs.args }}
