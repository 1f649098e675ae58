name: nightly

on:
  schedule:
    - cron: "17 1 * * *"
  workflow_dispatch:

permissions:
  contents: read

# Each night starts from what the one before it saved.
concurrency: nightly

jobs:
  # With the variable LLVM_REF set, to main for example, the night tests a build of
  # that branch against the last night's build. Without it, it tests LLVM 22.
  compiler:
    runs-on: ubuntu-latest
    container: debian:bookworm
    if: vars.LLVM_REF != ''
    steps:
      - run: apt-get update && apt-get install -y ca-certificates git zstd ccache clang cmake lld ninja-build python3
      - uses: actions/checkout@v7
        with:
          repository: llvm/llvm-project
          ref: ${{ vars.LLVM_REF }}
      - uses: actions/cache@v6
        with:
          path: ccache
          key: ccache-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: ccache-
      - name: Build
        run: |
          export CCACHE_DIR="$PWD/ccache" CC=clang CXX=clang++
          cmake -S llvm -B build -G Ninja -DCMAKE_BUILD_TYPE=Release -DLLVM_CCACHE_BUILD=ON \
            -DLLVM_ENABLE_ASSERTIONS=ON -DLLVM_ENABLE_PROJECTS=clang -DLLVM_TARGETS_TO_BUILD=BPF \
            -DLLVM_USE_LINKER=lld -DCMAKE_INSTALL_PREFIX=compiler
          ninja -C build install-clang install-clang-resource-headers install-llc install-opt
          tar -cf compiler.tar compiler
      - uses: actions/upload-artifact@v7
        with:
          name: compiler
          path: compiler.tar
          overwrite: true

  shard:
    needs: compiler
    if: ${{ !cancelled() && needs.compiler.result != 'failure' }}
    runs-on: ubuntu-latest
    container: debian:bookworm
    strategy:
      fail-fast: false
      matrix:
        shard: [0, 1, 2, 3]
    steps:
      - run: apt-get update && apt-get install -y ca-certificates git zstd
      - uses: actions/checkout@v7
      - uses: actions/cache/restore@v6
        with:
          path: night
          key: night-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: night-
      - uses: actions/download-artifact@v8
        if: vars.LLVM_REF != ''
        with:
          name: compiler
      - name: Search
        env:
          SHARD: ${{ matrix.shard }}
        run: |
          .github/pick-last-night
          known=corpus
          [ ! -d before ] || known=before
          set -- --toolchain builtin
          if [ -f compiler.tar ]; then
            tar -xf compiler.tar
            set -- --toolchain compiler
            if [ -f before/compiler.tar ]; then
              mkdir baseline && tar -xf before/compiler.tar -C baseline
              set -- "$@" --against baseline/compiler
            fi
          fi
          scripts/fuzz "$@" --time 4h --seed "$GITHUB_RUN_ID" \
            --shard "$SHARD/4" --known "$known" -o "shard-$SHARD"
          tar -cf "shard-$SHARD.tar" "shard-$SHARD"
      - uses: actions/upload-artifact@v7
        with:
          name: shard-${{ matrix.shard }}
          path: shard-*.tar
          overwrite: true

  merge:
    needs: shard
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    container: debian:bookworm
    steps:
      - run: apt-get update && apt-get install -y ca-certificates git zstd
      - uses: actions/checkout@v7
      - uses: actions/cache/restore@v6
        with:
          path: night
          key: night-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: night-
      - uses: actions/download-artifact@v8
        with:
          pattern: shard-*
          merge-multiple: true
      - name: Merge and report
        run: |
          .github/pick-last-night
          scripts/setup
          for archive in shard-*.tar; do tar -xf "$archive"; done
          build/bin/bpfhunt merge shard-*/ -o night
          build/bin/bpfhunt report night
          cat night/report.md >>"$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v7
        with:
          name: night
          path: night
          overwrite: true
      - uses: actions/download-artifact@v8
        if: vars.LLVM_REF != ''
        with:
          name: compiler
          path: night
      - name: Keep what a re-run needs
        id: keep
        run: |
          [ ! -d before ] || mv before night/.before
          echo "$GITHUB_RUN_ID" >night/.run-id
          # The next night knows only what this one holds.
          if grep -q '^  "whole_history": true' night/summary.json; then
            echo whole=true >>"$GITHUB_OUTPUT"
          fi
      # A saved cache cannot be changed, so each attempt has a key of its own.
      - uses: actions/cache/save@v6
        if: steps.keep.outputs.whole == 'true'
        with:
          path: night
          key: night-${{ github.run_id }}-${{ github.run_attempt }}
      - name: Fail on a new finding or a missing shard
        run: build/bin/bpfhunt merge --exit-code shard-*/ -o night
