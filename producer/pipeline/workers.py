"""Running a batch function here, on local processes or on a Dask cluster."""

from collections.abc import Callable, Iterable, Iterator, Sized
from concurrent.futures import FIRST_COMPLETED, CancelledError, Executor, Future, wait
from contextlib import contextmanager
from functools import cache, partial
from itertools import batched, chain, islice
from math import ceil
from typing import Any, NamedTuple

from producer.collector import tune_collector
from producer.errors import ProducerError, StoreError, UsageError
from producer.pipeline.processes import local_pool, submit
from producer.pipeline.run import Job, Run, log
from producer.store.database import Database
from producer.store.migrations import check_schema
from producer.store.queue.health import Stage

# A task is an arXiv id, or a tuple that starts with one.
type Task = str | tuple[Any, ...]


PAPERS_PER_BATCH = 250
# Fewer batches than this are done before a new process could start.
_BATCHES_WORTH_A_POOL = 3
_BATCHES_PER_WORKER = 3
_PARTS_OF_A_LAST_BATCH = 4


class BatchOutcome[Result](NamedTuple):
    """The papers of a batch, the results of its parts that worked, and why the others failed."""

    papers: list[str]
    results: list[Result]
    failures: dict[str, str]


def for_batches[PaperTask: Task, Result](
    run: Run,
    stage: Stage,
    function: Callable[[Job, list[PaperTask]], Result],
    items: Iterable[PaperTask],
    record: bool = True,
    papers_per_batch: int | None = None,
    total: int | None = None,
) -> Iterator[Result]:
    """The function's results, in no order. A paper that makes it fail is recorded and skipped.

    `total` is the number of items, if they have no length.
    """
    total = len(items) if isinstance(items, Sized) else total
    tried = []
    failures: dict[str, str] = {}
    batches = map(list, batched(items, papers_per_batch or PAPERS_PER_BATCH))
    first = list(islice(batches, _BATCHES_WORTH_A_POOL))
    if not first:
        return
    spread = run.settings.scheduler or (run.workers > 1 and len(first) == _BATCHES_WORTH_A_POOL)
    outcomes = (
        _spread(run, function, chain(first, batches), total)
        if spread
        else (isolate(function, run.job, batch) for batch in chain(first, batches))
    )
    with run.progress(stage.capitalize(), total) as advance:
        for done in outcomes:
            yield from done.results
            tried += done.papers
            failures |= done.failures
            advance(len(done.papers))
    run.paper_failures |= failures
    if record:
        run.settle(stage, tried, failures)
    log.info("%s: %d papers", stage, len(tried), extra={"event": "stage_done", "stage": stage})


def isolate[PaperTask: Task, Result](
    function: Callable[[Job, list[PaperTask]], Result], job: Job, batch: list[PaperTask]
) -> BatchOutcome[Result]:
    """Run a batch, halving it until the papers that make it fail stand alone."""
    papers = [item if isinstance(item, str) else item[0] for item in batch]
    try:
        return BatchOutcome(papers, [function(job, batch)], {})
    except StoreError, UsageError:
        raise
    except Exception as error:  # noqa: BLE001 (whatever one paper does, the others go on)
        if len(batch) == 1:
            cause = str(error) if isinstance(error, ProducerError) else repr(error)
            return BatchOutcome(papers, [], {papers[0]: cause})
    half = len(batch) // 2
    left, right = (isolate(function, job, part) for part in (batch[:half], batch[half:]))
    return BatchOutcome(papers, left.results + right.results, left.failures | right.failures)


def _spread[PaperTask: Task, Result](
    run: Run,
    function: Callable[[Job, list[PaperTask]], Result],
    batches: Iterator[list[PaperTask]],
    total: int | None,
) -> Iterator[BatchOutcome[Result]]:
    """Run the batches on worker processes or a cluster, with a few in hand for each worker."""
    work = partial(_work, function, run.database.address, run.job[1:])
    running: set[Future[BatchOutcome[Result]]] = set()
    with (_cluster if run.settings.scheduler else _local_pool)(run) as (executor, slots):
        if total:
            batches = _with_small_end(batches, total, slots)
        try:
            while True:
                room = slots * _BATCHES_PER_WORKER - len(running)
                running.update(submit(executor, work, batch) for batch in islice(batches, room))
                if not running:
                    return
                finished, running = wait(running, return_when=FIRST_COMPLETED)
                yield from (future.result() for future in finished)
        finally:
            for future in running:
                future.cancel()


def _with_small_end[T](batches: Iterator[list[T]], total: int, slots: int) -> Iterator[list[T]]:
    """Cut up the last round of batches, so that the workers finish together."""
    for batch in batches:
        if total > slots * len(batch):
            yield batch
        else:
            yield from map(list, batched(batch, ceil(len(batch) / _PARTS_OF_A_LAST_BATCH)))
        total -= len(batch)


def _work[PaperTask: Task, Result](
    function: Callable[[Job, list[PaperTask]], Result],
    address: str,
    rest: Any,
    batch: list[PaperTask],
) -> BatchOutcome[Result]:
    return isolate(function, Job(_worker_database(address), *rest), batch)


@cache
def _worker_database(address: str) -> Database:
    tune_collector()
    database = Database(address)
    check_schema(database)
    return database


@contextmanager
def _local_pool(run: Run) -> Iterator[tuple[Executor, int]]:
    with local_pool(run.workers) as pool:
        yield pool, run.workers


@contextmanager
def _cluster(run: Run) -> Iterator[tuple[Executor, int]]:
    if run.database.path:
        raise UsageError("a cluster needs PostgreSQL: set database_url")
    try:
        import distributed
    except ImportError:
        raise UsageError("--scheduler needs the cluster extra: pip install '.[cluster]'") from None
    dask: Any = distributed
    address = run.settings.scheduler
    try:
        with dask.Client(address, timeout=run.settings.timeout_seconds) as client:
            client.wait_for_workers(1, timeout=run.settings.timeout_seconds)
            yield client.get_executor(pure=False), sum(client.nthreads().values())
    except (OSError, ValueError, CancelledError, dask.KilledWorker) as error:
        raise ProducerError(f"Dask scheduler {address}: {error}") from error
