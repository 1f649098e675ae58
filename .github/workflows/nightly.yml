name: nightly

on:
  schedule:
    - cron: "17 1 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  shard:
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
      - name: Search
        env:
          SHARD: ${{ matrix.shard }}
        run: |
          known=corpus
          [ ! -d night ] || known=night
          scripts/fuzz --toolchain builtin --time 4h --seed "$GITHUB_RUN_ID" \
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
      - uses: actions/cache/save@v4
        with:
          path: night
          key: night-${{ github.run_id }}
      - uses: actions/upload-artifact@v4
        with:
          name: night
          path: night
      - name: Fail on a new finding or a missing shard
        run: build/bin/bpfhunt merge --exit-code shard-*/ -o night
