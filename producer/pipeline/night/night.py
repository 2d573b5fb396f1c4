"""One night's work with the services, from the feeds to the last answer that there is time for.

Each service has a lane of threads, which take their next task from the stored queue. Meanwhile
the calling thread applies the answers to verdicts and records, and watches the time.
"""

from functools import partial

from producer import times
from producer.notices.evidence import Feed
from producer.pipeline.lanes import Lanes, Task
from producer.pipeline.night.paper_queue import PaperQueue
from producer.pipeline.night.service_lane import ServiceLane
from producer.pipeline.run import Run, log
from producer.pipeline.stages.feeds import sync_feeds
from producer.pipeline.stages.resolving import resolve_pending
from producer.pipeline.stages.writing import write_records
from producer.settings import SERVICES
from producer.store.papers.output.record_files import changed_records
from producer.store.papers.staleness import outdate_pages
from producer.store.queue.kinds import SERVICE_OF, Priority
from producer.store.queue.lookups import queue_old_answers, queue_warnings

# The share of the run's time in which services are asked. The rest is for the last records.
_SHARE_FOR_ASKING = 0.95
# A run that only asks keeps a `refresh` from starting, so it leaves most of a backlog to that.
_WITHOUT_TAKING_IN = 15 * times.MINUTE
_APPLY_EVERY = 30 * times.MINUTE
_RETRY_FEED_AFTER = 20 * times.MINUTE
_PUBLISH_EVERY = 30 * times.SECOND
_SHORTEST_WAIT_SECONDS, _LONGEST_WAIT_SECONDS = 0.05, 300
# Beyond a service's open connections: threads that store an answer, or read a paper, meanwhile.
_SPARE_THREADS = {"arxiv": 2, "crossref": 1}
_SERVICE_OF_FEED = {
    Feed.ARXIV: "arxiv_oai",
    Feed.CROSSREF: "crossref",
    Feed.RETRACTION_WATCH: "retraction_watch",
}


def work_through_queue(run: Run) -> set[str]:
    """Ask queued questions for a while, unless a `refresh` is running. Returns records written."""
    with run.database.lock("refresh", wait=False) as alone:
        return Night(run, take_in=False).work() if alone else set()


class Night:
    """With `take_in`, the feeds are synced and new papers fetched too."""

    def __init__(self, run: Run, take_in: bool = True) -> None:
        self._run = run
        self._take_in = take_in
        self._lanes = Lanes()
        self._papers = PaperQueue(run)
        self._services = {
            name: ServiceLane(run, self._lanes, name, self._papers if name == "arxiv" else None)
            for name in sorted(set(SERVICE_OF.values()))
        }
        allowed = round(run.settings.refresh_max_hours * times.HOUR * _SHARE_FOR_ASKING)
        self._stop_at = times.now() + (allowed if take_in else min(allowed, _WITHOUT_TAKING_IN))
        # When each feed that is not being read is due, and those never tried in this run.
        self._feeds_due = dict.fromkeys(Feed if take_in else (), 0)
        self._feeds_untried = set(self._feeds_due)
        self._feed_failures: dict[str, str] = {}
        # A feed has been read since the changed records were last written.
        self._has_news = False
        # Until the queue is counted, its order is not known.
        self._is_counted = False
        self._is_applying = False
        self._applied_at = self._published_at = self._tasks_started = 0

    def work(self) -> set[str]:
        """Returns the papers whose records were written on the way."""
        with self._run.progress("Asking the services", None), self._lanes:
            self._start_lanes()
            self._count_queue()
            self._supervise()
        if self._papers.has_unpublished:
            self._papers.publish()
        resolve_pending(self._run)
        while self._has_time(times.MINUTE) and self._papers.count_some_notes():
            pass
        with self._run.database.write() as connection:
            # Pages say whether a reference has been looked up, which no verdict shows.
            outdate_pages(connection, self._papers.fetched)
        self._settle_sources()
        return self._papers.written

    def _start_lanes(self) -> None:
        self._lanes.add(self._next_feed, len(Feed))
        self._lanes.add(self._next_publishing, 1)
        for name, lane in self._services.items():
            threads = self._run.limits[name].at_once + _SPARE_THREADS.get(name, 0)
            self._lanes.add(partial(self._next_request, name, lane), threads)

    def _count_queue(self) -> None:
        """Take in what imports and other commands have changed since the last run."""
        with self._run.database.write() as connection:
            queue_old_answers(connection, self._run.max_ages, times.now())
        self._apply_answers()
        self._is_counted = True
        self._lanes.wake()

    def _supervise(self) -> None:
        """Return once nothing is left that is worth waiting for, or the time is up."""
        while self._has_time():
            is_idle = self._lanes.wait(self._seconds_to_next_step())
            if self._has_news and not self._feeds_untried:
                self._publish_news()
            elif is_idle:
                if not (self._apply_answers() or self._wait_for_retry()):
                    return
            elif times.now() >= self._applied_at + _APPLY_EVERY:
                self._apply_answers()
                self._write_changed(self._papers.fetched.copy())
            self._lanes.wake()
        log.info("the time for asking is up", extra={"event": "refresh_out_of_time"})
        self._lanes.close()
        self._run.stop_asking()
        while not self._lanes.wait():
            pass

    def _apply_answers(self) -> bool:
        """Decide again what the answers so far may change. Whether that raised questions."""
        self._is_applying = True
        resolve_pending(self._run)
        raised = False
        while self._has_time() and self._papers.count_some_notes():
            raised = True
        self._is_applying = False
        self._applied_at = times.now()
        return raised

    def _publish_news(self) -> None:
        """A retraction reaches the citing records as soon as the feeds have been read."""
        self._has_news = False
        self._apply_answers()
        with self._run.database.write() as connection:
            queue_warnings(connection, times.now())
        self._lanes.wake()
        self._write_changed()

    def _write_changed(self, among: set[str] | None = None) -> None:
        with self._run.database.read() as connection:
            changed = changed_records(connection, among)
        self._papers.written.update(write_records(self._run, changed))

    def _wait_for_retry(self) -> bool:
        """Sleep until something that failed can be tried again. False if there is no such thing."""
        seconds = self._seconds_to_retry()
        if seconds is not None:
            self._lanes.sleep(min(seconds, self._seconds_left()))
            return True
        # A rest may have ended since the lanes last looked.
        started = self._tasks_started
        self._lanes.wake()
        is_idle = self._lanes.wait(self._seconds_to_next_step())
        return not is_idle or self._tasks_started > started

    def _seconds_to_retry(self) -> float | None:
        waits = (lane.seconds_to_retry() for lane in self._services.values())
        return min((wait for wait in waits if wait is not None), default=None)

    def _seconds_to_next_step(self) -> float:
        waits = [self._seconds_left(), _LONGEST_WAIT_SECONDS]
        if (retry := self._seconds_to_retry()) is not None:
            waits.append(max(retry, _SHORTEST_WAIT_SECONDS))
        if self._papers.has_unpublished:
            waits.append(_PUBLISH_EVERY / times.SECOND)
        return min(waits)

    def _seconds_left(self) -> float:
        return max(self._stop_at - times.now(), 0) / times.SECOND

    def _has_time(self, beyond: int = 0) -> bool:
        return times.now() < self._stop_at + beyond

    def _next_request(self, name: str, lane: ServiceLane) -> Task | None:
        is_harvesting = Feed.ARXIV in self._feeds_untried
        if not self._has_time() or (name == "arxiv" and is_harvesting):
            return None
        if self._run.settings.papers_per_refresh == 0:
            lowest = Priority.WARNING
        elif self._is_counted and not is_harvesting:
            lowest = Priority.REPEAT
        else:
            lowest = Priority.OLDER_PAPER
        task = lane.next_task(lowest, is_harvesting or self._papers.is_busy or self._is_applying)
        self._tasks_started += bool(task)
        return task

    def _next_publishing(self) -> Task | None:
        """Lists that arrive close together are published together."""
        is_due = times.now() >= self._published_at + _PUBLISH_EVERY
        if self._papers.has_unpublished and (is_due or not self._papers.is_fetching):
            self._published_at = times.now()
            return self._publish
        return None

    def _publish(self) -> None:
        self._papers.publish()
        self._lanes.wake()

    def _next_feed(self) -> Task | None:
        for feed, due_at in self._feeds_due.copy().items():
            if due_at <= times.now():
                del self._feeds_due[feed]
                return partial(self._sync, feed)
        return None

    def _sync(self, feed: Feed) -> None:
        service = _SERVICE_OF_FEED[feed]
        synced = sync_feeds(self._run, [feed])
        # A feed that the time bound cuts short has not failed: the next run goes on with it.
        cause = self._run.take_source_failure(service)
        self._feed_failures.pop(service, None)
        if cause and not self._run.stopped:
            self._feed_failures[service] = cause
        if not synced:
            self._feeds_due[feed] = times.now() + _RETRY_FEED_AFTER
        if feed is Feed.ARXIV:
            self._papers.load()
        self._feeds_untried.discard(feed)
        self._has_news = True
        self._lanes.wake()
        self._lanes.nudge()

    def _settle_sources(self) -> None:
        """Report only the services that still owe an answer, not those that recovered."""
        owing = {s for lane in self._services.values() for s in lane.questions.unanswered.values()}
        if self._papers.settle_unreachable():
            owing.add("arxiv")
        failing = self._run.services.failing
        causes = {name: failing[name] for name in owing if name in failing}
        self._run.report_only(causes | self._feed_failures)
        # A whole night has tried whatever an earlier failure left undone.
        self._run.settle_sources(SERVICES if self._take_in else ())
