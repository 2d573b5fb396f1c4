"""This checkout against release 0.1.0 on one generated corpus, and the upgrade between them.

    python -m benchmarks.upgrade FOLDER --papers 10000 [--database-urls OLD NEW] [--only STEP...]

Both databases must be empty at first. `migrate` upgrades the old one, so it comes last.
On SQLite the two releases take turns of two seconds.
"""

import argparse
from pathlib import Path

from benchmarks.corpus import KINDS, write_corpus
from benchmarks.installation import Installation, run_in_turns, unpack_release

STEPS = ("load", "write", "migrate")


class Comparison:
    def __init__(self, folder: Path, papers: int, old_url: str, new_url: str) -> None:
        self.folder, self.papers = folder, papers
        self.old = Installation(old_url, folder / "old-records", unpack_release(folder / "release"))
        self.new = Installation(new_url, folder / "new-records")

    def load(self) -> None:
        write_corpus(self.folder, self.papers)
        for kind in KINDS:
            [path] = self.folder.glob(f"{kind}.*")
            self._compare(f"import {kind}", "import", kind, path)

    def write(self) -> None:
        self._compare("first refresh", "refresh")
        self._compare("refresh --all", "refresh", "--all")

    def migrate(self) -> None:
        upgraded = Installation(self.old.url, self.old.records)
        print(f"migrate: {upgraded.run('migrate')}")

    def _compare(self, name: str, *arguments: object) -> None:
        if self.old.url.startswith("sqlite") and self.new.url.startswith("sqlite"):
            old, new = run_in_turns([self.old, self.new], *arguments)
        else:
            # A server cannot be stopped for one of them.
            old, new = self.old.run(*arguments), self.new.run(*arguments)
        print(f"{name}\n  0.1.0: {old}\n  now:   {new}")
        print(f"  times as fast: {old.wall / new.wall:.2f}; by CPU time {old.cpu / new.cpu:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("folder", type=lambda name: Path(name).absolute())
    parser.add_argument("--papers", type=int, default=10_000)
    parser.add_argument("--database-urls", nargs=2, metavar=("OLD", "NEW"))
    parser.add_argument("--only", nargs="+", choices=STEPS, default=STEPS)
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    in_folder = [f"sqlite:///{options.folder}/{name}.db" for name in ("old", "new")]
    comparison = Comparison(options.folder, options.papers, *options.database_urls or in_folder)
    for step in options.only:
        getattr(comparison, step)()


if __name__ == "__main__":
    main()
