# For a runner with a GPU and a CUDA toolkit. The repository's variable GPU_RUNNER gives its label;
# without that, and for a fork's pull request, the job is skipped.
name: Fuzz on a GPU

on:
  pull_request:
  schedule:
    - cron: "17 1 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  fuzz:
    if: vars.GPU_RUNNER != '' && (github.event_name != 'pull_request' || github.event.pull_request.head.repo.full_name == github.repository)
    runs-on: ${{ vars.GPU_RUNNER }}
    timeout-minutes: ${{ github.event_name == 'pull_request' && 45 || 240 }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: ./
        with:
          mode: ${{ github.event_name == 'pull_request' && 'pull-request' || 'night' }}
          # Named, so that a broken GPU fails the job and does not turn it into a dry run.
          targets: cub.* thrust.sort tensor.cuda
          name: gpu
