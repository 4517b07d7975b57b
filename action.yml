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
      run: |
        "$GITHUB_ACTION_PATH/ci/fetch" "$RUNNER_TEMP/testfest" "$REPOSITORY"
        echo "$RUNNER_TEMP/testfest/bin" >> "$GITHUB_PATH"
      env:
        REPOSITORY: ${{ github.server_url }}/${{ github.action_repository }}
    - name: Run testfest
      shell: bash
      run: '"$GITHUB_ACTION_PATH/ci/action"'
      env:
        INPUT_COMMAND: ${{ inputs.command }}
        INPUT_PATH: ${{ inputs.path }}
        INPUT_DRIVER: ${{ inputs.driver }}
        INPUT_ORACLE: ${{ inputs.oracle }}
        INPUT_ARGS: ${{ inputs.args }}
