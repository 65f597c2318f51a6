name: Book

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

concurrency:
  group: book-${{ github.ref }}
  cancel-in-progress: true

jobs:
  check:
    runs-on: ubuntu-latest
    outputs:
      languages: ${{ steps.languages.outputs.list }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with: { python-version: "3.13", cache: pip }
      - run: pip install .
      - run: proofbook check
      - name: Summarise the progress
        if: ${{ !cancelled() }}
        run: |
          { echo '```'; proofbook status; echo '```'; } >> "$GITHUB_STEP_SUMMARY"
      - name: Summarise what new measurements change
        if: ${{ !cancelled() && github.event_name == 'pull_request' }}
        env:
          BASE: ${{ github.event.pull_request.base.sha }}
        run: |
          git fetch --quiet --depth=1 origin "$BASE"
          proofbook diff "$BASE" | sed 's/^/    /' >> "$GITHUB_STEP_SUMMARY"
      - name: Require that nothing has to be measured or updated
        run: |
          python scripts/require_fresh_records.py
          proofbook update --check
      - id: languages
        run: echo "list=$(proofbook status --json | jq -c '["en"] + (.languages | keys)')" >> "$GITHUB_OUTPUT"

  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with: { python-version: "3.11", cache: pip }
      - run: make lint
      - run: make test-quick

  # From the committed records: no job installs torch, so all of them show the same numbers.
  build:
    if: github.event_name == 'push'
    needs: [check, test]
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        language: ${{ fromJSON(needs.check.outputs.languages) }}
    env:
      EDITION: ${{ matrix.language }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with: { python-version: "3.13", cache: pip }
      - run: pip install . && proofbook tools --install
      - run: SOURCE_DATE_EPOCH=$(git log -1 --format=%ct) proofbook build -l "$EDITION"
      - uses: actions/upload-artifact@v7
        with:
          name: edition-${{ matrix.language }}
          path: |
            build/html/${{ matrix.language }}
            build/pdf
            build/epub

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.pages.outputs.page_url }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with: { python-version: "3.13", cache: pip }
      - run: pip install .
      - uses: actions/download-artifact@v8
        with: { pattern: edition-*, path: build, merge-multiple: true }
      - run: proofbook site && proofbook audit
      - uses: actions/upload-pages-artifact@v5
        with: { path: build/html }
      - id: pages
        uses: actions/deploy-pages@v5
