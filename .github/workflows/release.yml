# Builds the arena for each system. For a tag it also drafts a release that holds the archives.
name: release
on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        # A binary for Linux needs a glibc as new as its builder's. This container has 2.35.
        include:
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-gnu, container: "buildpack-deps:jammy" }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu, container: "buildpack-deps:jammy" }
          - { os: macos-15, target: aarch64-apple-darwin }
          - { os: windows-2025, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    env:
      NAME: snake-arena-${{ matrix.target }}
      TARGET: ${{ matrix.target }}
      # This builds in VCRUNTIME140.dll, which a clean Windows lacks. The C library is part of Windows and stays shared,
      # because a worker redirects and flushes the streams on which a plugin's `printf` writes.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: >-
        -Ctarget-feature=+crt-static -Clink-arg=/NODEFAULTLIB:libucrt.lib -Clink-arg=/DEFAULTLIB:ucrt.lib
    steps:
      - uses: actions/checkout@v7
      - name: Install rustup, which the container lacks
        if: matrix.container
        run: |
          curl --proto '=https' --fail --silent --show-error https://sh.rustup.rs | sh -s -- -y --default-toolchain none
          echo "$HOME/.cargo/bin" >>"$GITHUB_PATH"
      - run: rustup toolchain install stable --no-self-update --profile minimal
      - run: cargo +stable install --locked --path arena --target "$TARGET" --root installed
      - name: Play and verify a batch
        run: |
          installed/bin/snake-arena run --out games.jsonl
          installed/bin/snake-arena report --verify games.jsonl
      - name: Check that the binary needs no Visual C++ runtime
        if: runner.os == 'Windows'
        run: "! grep --ignore-case --quiet --fixed-strings vcruntime140.dll installed/bin/snake-arena.exe"
      - name: Pack
        run: |
          mkdir "$NAME"
          cp installed/bin/* README.md LICENSE-* arena/python/command/LICENSE-FONT "$NAME"
          tar -czf "$NAME.tar.gz" "$NAME"
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ env.NAME }}
          path: ${{ env.NAME }}.tar.gz

  draft:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with: { merge-multiple: true }
      - run: sha256sum -- *.tar.gz >SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --draft --repo "$GITHUB_REPOSITORY" -- *.tar.gz SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
