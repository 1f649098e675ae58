# A workflow for a fork of llvm-project: it tests a pull request's head against its base.
# Copy it to .github/workflows/, and set the variable BPFHUNT_REPOSITORY to OWNER/NAME.
name: bpfhunt

on:
  pull_request:
    paths: ["llvm/lib/Target/BPF/**"]

permissions:
  contents: read

jobs:
  compare:
    runs-on: ubuntu-latest
    container: debian:bookworm
    steps:
      - run: apt-get update && apt-get install -y ca-certificates git zstd ccache clang cmake lld ninja-build python3
      # This is the merge of the head into the base, whose first parent is the base.
      - uses: actions/checkout@v7
        with:
          path: llvm-project
          fetch-depth: 2
      - uses: actions/checkout@v7
        with:
          repository: ${{ vars.BPFHUNT_REPOSITORY }}
          path: bpfhunt
      - uses: actions/cache@v6
        with:
          path: ccache
          key: ccache-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: ccache-
      - name: Build the base and the head
        run: |
          export CCACHE_DIR="$PWD/ccache" CC=clang CXX=clang++
          build() {
            git -C llvm-project checkout -q "$2"
            cmake -S llvm-project/llvm -B build -G Ninja -DCMAKE_BUILD_TYPE=Release \
              -DLLVM_CCACHE_BUILD=ON -DLLVM_ENABLE_ASSERTIONS=ON -DLLVM_ENABLE_PROJECTS=clang \
              -DLLVM_TARGETS_TO_BUILD=BPF -DLLVM_USE_LINKER=lld -DCMAKE_INSTALL_PREFIX="$1"
            ninja -C build install-clang install-clang-resource-headers install-llc install-opt
          }
          build base "$GITHUB_SHA^"
          build head "$GITHUB_SHA"
      - name: Compare them
        run: |
          bpfhunt/scripts/setup
          status=0
          bpfhunt/build/bin/bpfhunt run --toolchain head --against base --time 5m -o review || status=$?
          bpfhunt/build/bin/bpfhunt report review
          cat review/report.md >>"$GITHUB_STEP_SUMMARY"
          exit "$status"
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: review
          path: review
          overwrite: true
