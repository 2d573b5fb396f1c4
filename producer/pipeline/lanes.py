"""Threads that ask the services side by side. Each service has a lane of its own."""

from collections.abc import Callable
from threading import Condition, Thread
from typing import Self

Task = Callable[[], object]
# Gives a lane's next task, or None if it has none just now. Calls never overlap.
TaskSource = Callable[[], Task | None]


class Lanes:
    """Runs tasks until they run out. An exception in any of them is raised again by `wait`."""

    def __init__(self) -> None:
        self._changed = Condition()
        self._sources: list[TaskSource] = []
        # The lanes that had no task when last asked. They are not asked again until `wake`.
        self._empty: set[TaskSource] = set()
        self._running = 0
        self._closed = False
        self._nudged = False
        self._error: BaseException | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        """Start no more tasks. Those under way are not waited for, so Ctrl-C acts at once."""
        self.close()

    def add(self, source: TaskSource, threads: int) -> None:
        with self._changed:
            self._sources.append(source)
        for _ in range(threads):
            Thread(target=self._work, args=(source,), daemon=True).start()

    def wake(self) -> None:
        """Tell the lanes that there may be new tasks."""
        with self._changed:
            self._empty.clear()
            self._changed.notify_all()

    def nudge(self) -> None:
        """End the current or next `wait` early."""
        with self._changed:
            self._nudged = True
            self._changed.notify_all()

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()

    def wait(self, seconds: float | None = None) -> bool:
        """Wait until every lane is idle, but no longer than `seconds`. Whether they are idle."""
        with self._changed:
            self._changed.wait_for(lambda: self._error or self._nudged or self._is_idle(), seconds)
            self._nudged = False
            if self._error:
                raise self._error
            return self._is_idle()

    def sleep(self, seconds: float) -> None:
        with self._changed:
            self._changed.wait_for(lambda: False, seconds)

    def _is_idle(self) -> bool:
        return not self._running and (self._closed or len(self._empty) == len(self._sources))

    def _work(self, source: TaskSource) -> None:
        try:
            while task := self._next_task(source):
                task()
                with self._changed:
                    self._running -= 1
                    # What the task left undone may be the next one.
                    self._empty.discard(source)
                    if self._is_idle():
                        self._changed.notify_all()
        except BaseException as error:  # noqa: BLE001 (it is raised again in the waiting thread)
            with self._changed:
                self._error = self._error or error
                self._closed = True
                self._changed.notify_all()

    def _next_task(self, source: TaskSource) -> Task | None:
        with self._changed:
            while not self._closed:
                if source not in self._empty:
                    if task := source():
                        self._running += 1
                        return task
                    self._empty.add(source)
                    if self._is_idle():
                        self._changed.notify_all()
                self._changed.wait()
            return None
