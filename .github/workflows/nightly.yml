name: nightly

on:
  schedule:
    - cron: "17 1 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  # With the variable LLVM_REF set, to main for example, the night tests a build of
  # that branch against the last night's build. Without it, it tests LLVM 22.
  compiler:
    runs-on: ubuntu-latest
    container: debian:bookworm
    if: vars.LLVM_REF != ''
    steps:
      - run: apt-get update && apt-get install -y ca-certificates git zstd ccache clang cmake lld ninja-build python3
      - uses: actions/checkout@v4
        with:
          repository: llvm/llvm-project
          ref: ${{ vars.LLVM_REF }}
      - uses: actions/cache@v4
        with:
          path: ccache
          key: ccache-${{ github.run_id }}
          restore-keys: ccache-
      - name: Build
        run: |
          export CCACHE_DIR="$PWD/ccache" CC=clang CXX=clang++
          cmake -S llvm -B build -G Ninja -DCMAKE_BUILD_TYPE=Release -DLLVM_CCACHE_BUILD=ON \
            -DLLVM_ENABLE_ASSERTIONS=ON -DLLVM_ENABLE_PROJECTS=clang -DLLVM_TARGETS_TO_BUILD=BPF \
            -DLLVM_USE_LINKER=lld -DCMAKE_INSTALL_PREFIX=compiler
          ninja -C build install-clang install-clang-resource-headers install-llc install-opt
          tar -cf compiler.tar compiler
      - uses: actions/upload-artifact@v4
        with:
          name: compiler
          path: compiler.tar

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
      - uses: actions/checkout@v4
      - uses: actions/cache/restore@v4
        with:
          path: night
          key: night-${{ github.run_id }}
          restore-keys: night-
      - uses: actions/download-artifact@v4
        if: vars.LLVM_REF != ''
        with:
          name: compiler
      - name: Search
        env:
          SHARD: ${{ matrix.shard }}
        run: |
          known=corpus
          [ ! -d night ] || known=night
          set -- --toolchain builtin
          if [ -f compiler.tar ]; then
            tar -xf compiler.tar
            set -- --toolchain compiler
            if [ -f night/compiler.tar ]; then
              mkdir baseline && tar -xf night/compiler.tar -C baseline
              set -- "$@" --against baseline/compiler
            fi
          fi
          scripts/fuzz "$@" --time 4h --seed "$GITHUB_RUN_ID" \
            --shard "$SHARD/4" --known "$known" -o "shard-$SHARD"
          tar -cf "shard-$SHARD.tar" "shard-$SHARD"
      - uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.shard }}
          path: shard-*.tar

  merge:
    needs: shard
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    container: debian:bookworm
    steps:
      - run: apt-get update && apt-get install -y ca-certificates git zstd
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          merge-multiple: true
      - name: Merge and report
        run: |
          scripts/setup
          for archive in shard-*.tar; do tar -xf "$archive"; done
          build/bin/bpfhunt merge shard-*/ -o night
          build/bin/bpfhunt report night
          cat night/report.md >>"$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        with:
          name: night
          path: night
      - uses: actions/download-artifact@v4
        if: vars.LLVM_REF != ''
        with:
          name: compiler
          path: night
      - uses: actions/cache/save@v4
        with:
          path: night
          key: night-${{ github.run_id }}
      - name: Fail on a new finding or a missing shard
        run: build/bin/bpfhunt merge --exit-code shard-*/ -o night
