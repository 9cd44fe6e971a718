name: sortfuzz
description: Replay known findings, fuzz sorts from a cached corpus, and report. Only a new finding, or a broken run, fails.

inputs:
  mode:
    description: pull-request or night
    default: pull-request
  targets:
    description: Names, globs or files, with white space between and quotes around any within. By default, those of the project's settings, or every real target that can run.
    default: ""
  time:
    description: How long to fuzz. By default the project's setting or 10m, and 2h for a night.
    default: ""
  base:
    description: The git revision that your own targets are compared with. By default, a pull request's base.
    default: ${{ github.event.pull_request.base.sha }}
  known:
    description: The folder of known findings. By default crashes, if it exists.
    default: ""
  options:
    description: Further options for sortfuzz-ci, such as --cflags '-I include -DTILE=128'. Nothing in them is expanded.
    default: ""
  cuda:
    description: OFF leaves the CUDA targets out even where there is a toolkit.
    default: "ON"
  name:
    description: Tells this job's corpus, artifact and SARIF category from those of other jobs.
    default: sortfuzz
  upload-sarif:
    description: true sends the findings to code scanning, which needs the permission security-events.
    default: "false"

outputs:
  status:
    description: 0 nothing new, 1 a new finding, 2 bad usage or a bad file, 3 could not check
    value: ${{ steps.fuzz.outputs.status }}
  report:
    description: The folder with report.html, report.md, junit.xml and report.sarif
    value: ${{ steps.fuzz.outputs.report }}

runs:
  using: composite
  steps:
    - name: Build sortfuzz
      shell: bash
      env:
        CUDA: ${{ inputs.cuda }}
      run: '"$GITHUB_ACTION_PATH/ci/build" -DSORTFUZZ_TESTS=OFF -DSORTFUZZ_CUDA="$CUDA"'

    - name: Restore the corpus
      uses: actions/cache/restore@v5
      with:
        path: sortfuzz-out/*/corpus
        key: corpus/${{ inputs.name }}/${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: corpus/${{ inputs.name }}/

    - name: Fuzz
      id: fuzz
      shell: bash
      env:
        MODE: ${{ inputs.mode }}
        TARGETS: ${{ inputs.targets }}
        TIME: ${{ inputs.time }}
        BASE: ${{ inputs.base }}
        KNOWN: ${{ inputs.known }}
        OPTIONS: ${{ inputs.options }}
        OUT: sortfuzz-out
      run: '"$GITHUB_ACTION_PATH/ci/github-step" "$GITHUB_ACTION_PATH/build/bin/sortfuzz-ci"'

    - name: Save the corpus
      if: steps.fuzz.outputs.report != ''
      uses: actions/cache/save@v5
      with:
        path: sortfuzz-out/*/corpus
        key: corpus/${{ inputs.name }}/${{ github.run_id }}-${{ github.run_attempt }}

    - name: Upload the report and the findings
      if: steps.fuzz.outputs.report != ''
      uses: actions/upload-artifact@v6
      with:
        name: ${{ inputs.name }}-report
        path: ${{ steps.fuzz.outputs.report }}
        overwrite: true

    - name: Upload the SARIF
      if: steps.fuzz.outputs.report != '' && inputs.upload-sarif == 'true'
      uses: github/codeql-action/upload-sarif@v4
      with:
        sarif_file: ${{ steps.fuzz.outputs.report }}/report.sarif
        category: ${{ inputs.name }}

    - name: Fail on a new finding or a broken run
      shell: bash
      env:
        STATUS: ${{ steps.fuzz.outputs.status }}
      run: exit "${STATUS:-3}"
