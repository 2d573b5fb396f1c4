"""Load `producer serve` on loopback and report replies per CPU-second of the server.

    python -m benchmarks.server [--database-url EMPTY_DATABASE] [--papers 2000] [--requests 1000]

The corpus is generated: 50 references a paper, skewed towards a few much-cited papers, and 40
papers with 500. Requests go to papers at random, each paper at most once, unless the row says
otherwise. PostgreSQL's own CPU time counts as the server's.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from functools import partial
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple
from urllib.parse import quote, urlsplit

import psutil

from benchmarks.cpu import server_cpu_seconds
from producer.api import Producer
from producer.settings import Settings

HOST = "127.0.0.1"
CONNECTIONS = 8
MAX_SECONDS = 30
CLOCK_TICK_SECONDS = 0.01
LONG_PAPERS = [f"2402.{n:05}" for n in range(1, 41)]
# The skew of the corpus makes this the most cited paper.
MOST_CITED = "2401.00001"


class Request(NamedTuple):
    address: str
    status: int
    # What the reply, or the address that it redirects to, must hold.
    expected: str


def write_lines(path: Path, lines: Iterable[dict[str, Any]]) -> Path:
    path.write_text("".join(json.dumps(line) + "\n" for line in lines))
    return path


def load_corpus(
    producer: Producer, folder: Path, size: int, chance: random.Random
) -> dict[str, str]:
    """The title of each paper. It cites 15 arXiv papers, 25 DOIs and 10 works that nobody lists."""
    words = ["".join(chance.choices("aeioubcdlmnprst", k=7)) for _ in range(5000)]

    def title() -> str:
        return " ".join(chance.choices(words, k=8)).capitalize()

    papers = [
        {"id": f"2401.{n:05}", "title": title(), "authors": "Ada Example"}
        for n in range(1, size + 1)
    ]
    articles = [
        {"id": n, "DOI": f"10.5555/{n}", "title": title(), "author": [{"family": "Example"}]}
        for n in range(1, 10 * size)
    ]

    def references() -> Iterator[str]:
        for _ in range(15):
            cited = papers[int(size * chance.random() ** 3)]
            yield f"A. Example. {cited['title']}. arXiv:{cited['id']}, 2024."
        for cited in chance.choices(articles, k=25):
            yield f"A. Example. {cited['title']}. 2020. doi:{cited['DOI']}"
        for _ in range(10):
            yield f"B. Sample. {title()}. Technical report, 2019."

    citing = [each["id"] for each in papers] + LONG_PAPERS * 10
    lines = ({"citing_arxiv_id": paper, "raw": raw} for paper in citing for raw in references())
    for kind, items in [("arxiv", papers), ("csl", articles), ("references", lines)]:
        producer.import_files(kind, write_lines(folder / f"{kind}.jsonl", items))
    producer.refresh()
    return {each["id"]: each["title"] for each in papers}


@contextmanager
def running_server(url: str) -> Iterator[tuple[int, psutil.Process]]:
    command = [Path(sys.executable).with_name("producer"), "serve", "--port", "0"]
    environment = os.environ | {"PRODUCER_DATABASE_URL": url}
    with psutil.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
        try:
            address = process.stdout.readline().removeprefix("Serving on ").strip()
            yield urlsplit(address).port or sys.exit("the server did not start"), process
        finally:
            process.terminate()


def fetch(port: int, requests: list[Request]) -> list[int | None]:
    """Each reply's size, over one connection; None for an error or another paper's reply."""
    deadline = time.monotonic() + MAX_SECONDS
    sizes: list[int | None] = []
    with closing(HTTPConnection(HOST, port, timeout=10)) as connection:
        for address, status, expected in requests:
            if time.monotonic() > deadline:
                break
            try:
                connection.request("GET", address)
                reply = connection.getresponse()
                content = reply.read() or reply.headers.get("Location", "").encode()
                is_right = reply.status == status and expected.encode() in content
                sizes.append(len(content) if is_right else None)
            except OSError, HTTPException:
                connection.close()
                sizes.append(None)
    return sizes


def load(port: int, requests: list[Request]) -> list[int | None]:
    shares = [requests[start::CONNECTIONS] for start in range(CONNECTIONS)]
    with ThreadPoolExecutor(CONNECTIONS) as pool:
        return [size for sizes in pool.map(fetch, [port] * CONNECTIONS, shares) for size in sizes]


def measure(
    work: Callable[[], list[int | None]], process: psutil.Process, url: str
) -> tuple[list[int | None], float]:
    def spent() -> float:
        database = 0 if url.startswith("sqlite") else server_cpu_seconds(url)
        return sum(process.cpu_times()[:2]) + database

    before = spent()
    sizes = work()
    return sizes, len(sizes) / max(spent() - before, CLOCK_TICK_SECONDS)


def batches(titles: dict[str, str], asked: list[str], last_page: int) -> dict[str, list[Request]]:
    """The requests of each row of the table."""

    def of_each(page: str, papers: list[str] = asked) -> list[Request]:
        return [Request(f"/paper/{paper}{page}", 200, paper) for paper in papers]

    def searches(text_of: Callable[[str], str]) -> list[Request]:
        return [Request(f"/find?id={quote(text_of(paper))}", 302, paper) for paper in asked]

    return {
        "citation-record.json": of_each("/citation-record.json"),
        "references.json": of_each("/references.json"),
        "citations.json": of_each("/citations.json"),
        "record page": of_each("/citation-record"),
        "overview page": of_each(""),
        "integrity page": of_each("/integrity"),
        "find, by id": searches(lambda paper: f"arXiv:{paper}."),
        "find, by title": searches(titles.__getitem__),
        "references.json, 500 references": of_each("/references.json", LONG_PAPERS),
        "record page, 500 references": of_each("/citation-record", LONG_PAPERS),
        "citations.json, older pages of the most cited": [
            Request(f"/paper/{MOST_CITED}/citations/{number}.json", 200, MOST_CITED)
            for number in range(2, last_page + 1)
        ],
        "record page, the same one again": of_each("/citation-record", [MOST_CITED] * len(asked)),
        "metrics": [Request("/metrics", 200, "producer_records")] * len(asked),
    }


def report(name: str, sizes: list[int | None], rate: float) -> None:
    kilobytes = sum(filter(None, sizes)) / len(sizes) / 1000
    cells = [name, len(sizes), sizes.count(None), f"{kilobytes:.0f}", f"{rate:.0f}"]
    print("|", *(f"{cell} |" for cell in cells), flush=True)


def run(url: str, folder: Path, papers: int, requests: int) -> int:
    """The number of errors."""
    chance = random.Random(7)
    settings = Settings(database_url=url, output_dir=folder / "records", offline=True, workers=1)
    print("| reply | requests | errors | mean kB | per CPU-second |")
    print("|---|---|---|---|---|")
    with Producer(settings) as producer:
        titles = load_corpus(producer, folder, papers, chance)
        asked = chance.sample(list(titles), min(requests, papers))
        last_page = producer.citations(MOST_CITED)["pages"]
        records = partial(list, (len(producer.record(each)) for each in asked))
        report("`Producer.record`, no HTTP", *measure(records, psutil.Process(), url))
    errors = 0
    with running_server(url) as (port, process):
        load(port, [Request(f"/paper/{MOST_CITED}/citation-record", 200, MOST_CITED)])
        for name, batch in batches(titles, asked, last_page).items():
            sizes, rate = measure(partial(load, port, batch), process, url)
            report(name, sizes, rate)
            errors += sizes.count(None)
    with Producer(settings.model_copy(update={"html": True})) as producer:

        def write_pages() -> list[int | None]:
            return [0] * producer.refresh().result.written

        report("papers written with `--html`", *measure(write_pages, psutil.Process(), url))
    return errors


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--database-url", help="default: a temporary SQLite file")
    parser.add_argument("--papers", type=int, default=2000)
    parser.add_argument("--requests", type=int, default=1000, help="for each kind of reply")
    options = parser.parse_args()
    with TemporaryDirectory() as folder:
        url = options.database_url or f"sqlite:///{folder}/producer.db"
        sys.exit(bool(run(url, Path(folder), options.papers, options.requests)))


if __name__ == "__main__":
    main()
