name: release

on:
  release:
    types: [published]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  bundle:
    strategy:
      matrix:
        include:
          # The oldest Linux on offer, since the file needs a glibc as new as its maker's.
          - { os: ubuntu-22.04, made: p2p-hearts, name: p2p-hearts-linux }
          - { os: macos-latest, made: p2p-hearts, name: p2p-hearts-macos }
          - { os: windows-latest, made: p2p-hearts.exe, name: p2p-hearts.exe }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    defaults:
      run:
        shell: bash
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: python scripts/release/bundle.py
      - run: python -m pip install --editable . hypothesis pyte pytest pytest-timeout
      - run: env -u CI python -m pytest tests/bundle
      - run: mkdir out && cp "dist/${{ matrix.made }}" "out/${{ matrix.name }}"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: out

  attach:
    if: github.event_name == 'release'
    needs: bundle
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: sha256sum p2p-hearts* > SHA256SUMS
      - run: gh release upload "$TAG" p2p-hearts* SHA256SUMS --repo "$GITHUB_REPOSITORY" --clobber
        env:
          GH_TOKEN: ${{ github.token }}
          TAG: ${{ github.event.release.tag_name }}
