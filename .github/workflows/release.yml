name: Release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      matrix:
        include:
          # A static binary runs with any C library, so its wheel has both tags.
          - { runner: ubuntu-24.04, target: x86_64-unknown-linux-musl, tags: manylinux_2_17 musllinux_1_1 }
          - { runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl, tags: manylinux_2_17 musllinux_1_1 }
          - { runner: macos-15, target: aarch64-apple-darwin, tags: pypi }
          - { runner: macos-15-intel, target: x86_64-apple-darwin, tags: pypi }
    runs-on: ${{ matrix.runner }}
    env:
      TARGET: ${{ matrix.target }}
      CC_aarch64_unknown_linux_musl: musl-gcc
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install --yes musl-tools
      - run: rustup toolchain install stable --profile minimal --target "$TARGET" && rustup default stable
      - name: Build the wheel, and pack its binary as an archive too
        run: |
          pipx run 'maturin>=1.9,<2' build --release --target "$TARGET" --out target/dist --compatibility ${{ matrix.tags }}
          unzip -j target/dist/*.whl '*/scripts/kratchet' -d "$RUNNER_TEMP/built"
          cargo xtask dist --target "$TARGET" --binary "$RUNNER_TEMP/built/kratchet"
      - name: Try the wheel
        run: .ci/try-wheel target/dist
      - name: Try the archive
        run: |
          tar -xzf "target/dist/kratchet-$TARGET.tar.gz" -C "$RUNNER_TEMP" --strip-components 1
          test "$("$RUNNER_TEMP/bin/kratchet" --version)" = "kratchet ${GITHUB_REF_NAME#v}"
          "$RUNNER_TEMP/bin/kratchet" check examples/shop
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: target/dist/

  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --verify-tag --generate-notes dist/*
        env:
          GH_TOKEN: ${{ github.token }}

  try:
    needs: publish
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Put Rust out of reach, so that no download can fall back on a build
        run: |
          mkdir "$RUNNER_TEMP/no-rust"
          for program in cargo rustc; do ln -s /usr/bin/false "$RUNNER_TEMP/no-rust/$program"; done
          echo "$RUNNER_TEMP/no-rust" >>"$GITHUB_PATH"
      - name: pip and uvx
        run: |
          gh release download "$GITHUB_REF_NAME" --pattern '*.whl' --dir "$RUNNER_TEMP/wheels"
          .ci/try-wheel "$RUNNER_TEMP/wheels"
          pipx run uv tool run --no-index --find-links "$RUNNER_TEMP/wheels" kratchet check examples/shop
        env:
          GH_TOKEN: ${{ github.token }}
      - name: pre-commit
        run: |
          cat >"$RUNNER_TEMP/hooks.yaml" <<END
          repos:
            - repo: $GITHUB_SERVER_URL/$GITHUB_REPOSITORY
              rev: $GITHUB_REF_NAME
              hooks: [{id: kratchet, args: [examples/shop]}, {id: kratchet-fix, args: [examples/shop]}]
          END
          pipx run pre-commit run --config "$RUNNER_TEMP/hooks.yaml" --all-files --verbose
      # `uses` takes no expression, and a local action has no ref. So its first step runs here as it does for a tag.
      - name: The action's download
        run: |
          ACTION_REPOSITORY=$GITHUB_REPOSITORY ACTION_REF=$GITHUB_REF_NAME integrations/action-install
          ln -s "$GITHUB_REF_NAME" "$RUNNER_TEMP/kratchet/local"
      - uses: ./
        with:
          paths: examples/shop
          kubernetes-version: "1.34"

  source:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: rustup toolchain install stable --profile minimal && rustup default stable
      - name: The action's build, as for a ref that is no release
        uses: ./
        with:
          paths: examples/shop

  pypi:
    needs: try
    if: vars.PUBLISH_TO_PYPI == 'true'
    runs-on: ubuntu-24.04
    environment: pypi
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          path: dist
          merge-multiple: true
      - run: pipx run uv publish --trusted-publishing always dist/*.whl
      - name: Try it from there, once the index has it
        run: |
          for _ in 1 2 3 4 5; do
            sleep 30
            pipx run uv tool run --refresh "kratchet==${GITHUB_REF_NAME#v}" --version && exit
          done
          exit 1
