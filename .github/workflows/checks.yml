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
      - uses: actions/checkout@v7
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

  # Asked on Linux, so that a learner's copy starts no dearer machine.
  copy:
    runs-on: ubuntu-latest
    timeout-minutes: 5
    outputs:
      is-learners: ${{ steps.look.outputs.is-learners }}
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false

      - id: look
        run: echo "is-learners=${{ hashFiles('work/**') != '' }}" >> "$GITHUB_OUTPUT"

  # The host tests need Linux's namespaces. Lint and the page do not depend on the system.
  other-systems:
    needs: copy
    if: needs.copy.outputs.is-learners == 'false'
    strategy:
      fail-fast: false
      matrix:
        system: [windows-latest, macos-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false

      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"

      - name: Install nox
        run: python -m pip install --quiet nox

      - name: The course
        run: nox -s tests -- tests/course/whole_run.py

      - name: The tests and the package
        run: nox -s tests packaging
