name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  bundle:
    strategy:
      matrix:
        include:
          # The file needs a glibc as new as its maker's, so it is made in an older Linux.
          - os: ubuntu-latest
            container: python:3.11-bookworm
            made: p2p-hearts
            name: p2p-hearts-linux
          - { os: macos-latest, made: p2p-hearts, name: p2p-hearts-macos }
          - { os: windows-latest, made: p2p-hearts.exe, name: p2p-hearts.exe }
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    timeout-minutes: 30
    defaults:
      run:
        shell: bash
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        if: ${{ !matrix.container }}
        with:
          python-version: "3.11"
      - run: python scripts/release/bundle.py
      - run: python -m pip install --editable . hypothesis pyte pytest pytest-timeout
      - run: env -u CI python -m pytest tests/bundle
      - run: mkdir out && cp "dist/${{ matrix.made }}" "out/${{ matrix.name }}"
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.name }}
          path: out

  # A published release may be immutable, so the files go into a draft, which a person publishes.
  draft:
    if: github.ref_type == 'tag'
    needs: bundle
    runs-on: ubuntu-latest
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
      TAG: ${{ github.ref_name }}
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - run: sha256sum p2p-hearts* > SHA256SUMS
      - name: Make the draft, unless an earlier run did
        run: gh release view "$TAG" || gh release create "$TAG" --draft --verify-tag --notes ""
      - run: gh release upload "$TAG" p2p-hearts* SHA256SUMS --clobber
