# The course's own repository runs the project's checks. A copy with work/ in it is a
# learner's, and runs the stages that they have begun.
name: checks

on: [push, pull_request]

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    container:
      image: python:3.11-bookworm
      options: --privileged # The host tests make network namespaces.
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false

      - name: The project's checks
        if: hashFiles('work/**') == ''
        run: |
          git config --global --add safe.directory '*'
          bash .ci/run

      - name: The learner's stages
        if: hashFiles('work/**') != ''
        shell: bash
        run: |
          pip install --quiet nox
          failed=0
          for folder in work/[0-9][0-9]; do
            nox -s "stage-${folder#work/}" || failed=1
          done
          nox -s status
          exit "$failed"
