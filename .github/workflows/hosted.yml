# GitHub's own runners have no GPU and no CUDA toolkit, so this fuzzes the CPU targets.
name: Fuzz on a hosted runner

on:
  pull_request:
  schedule:
    - cron: "17 1 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  fuzz:
    runs-on: ubuntu-24.04
    timeout-minutes: ${{ github.event_name == 'pull_request' && 30 || 150 }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: ./
        with:
          mode: ${{ github.event_name == 'pull_request' && 'pull-request' || 'night' }}
          name: hosted
