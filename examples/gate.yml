# Save as .github/workflows/gate.yml in a solver crate's repository. It fails a pull request that plays worse than main.
# Set the repository variable ARENA_GIT to the address from which snake-arena is cloned.
name: gate
on: pull_request

jobs:
  gate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with: { path: branch }
      - uses: actions/checkout@v7
        with: { path: main, ref: main }
      - run: cargo install --locked --git "${{ vars.ARENA_GIT }}" snake-arena
      - run: snake-arena run branch/ --baseline main/ --games 20000 --out games.jsonl --format md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v7
        if: failure()
        with: { name: games, path: games.jsonl }
