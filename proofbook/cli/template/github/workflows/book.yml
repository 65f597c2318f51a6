# Checks each pull request, and publishes the default branch on GitHub Pages.
# Once, in the repository's settings for Pages, choose "GitHub Actions" as the source.
name: Book

on:
  pull_request:
  push:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: book-${{ github.ref }}
  cancel-in-progress: true

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with: { python-version: "3.13", cache: pip }
      - run: pip install -r requirements.txt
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

  # A proof runs here only if no fresh record of it is committed.
  build:
    if: github.ref_name == github.event.repository.default_branch
    needs: check
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with: { python-version: "3.13", cache: pip }
      - run: pip install -r requirements.txt
      - run: proofbook tools --install
      - run: SOURCE_DATE_EPOCH=$(git log -1 --format=%ct) proofbook build --install
      - run: proofbook audit
      - uses: actions/upload-pages-artifact@v5
        with: { path: build/html }

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.pages.outputs.page_url }}
    steps:
      - id: pages
        uses: actions/deploy-pages@v5
