# A pushed tag such as v0.1.0 becomes a release with an archive for each platform.
name: release
on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  archive:
    strategy:
      matrix:
        # The oldest Linux image, so that the binary runs on older C libraries.
        os: [ubuntu-22.04, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - run: rustup default 1.95.0 && rustup target add wasm32-unknown-unknown
      - run: scripts/release-archive dist
      - name: Use the binary
        run: |
          target/release/botmark doctor
          target/release/botmark init "$RUNNER_TEMP/course"
          target/release/botmark check --course "$RUNNER_TEMP/course"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          path: dist/*

  publish:
    needs: archive
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes ./*.tar.gz
        env:
          GH_TOKEN: ${{ github.token }}
