"""The output folder, where every file is replaced whole or not at all."""

import errno
import os
import secrets
import shutil
import time
from contextlib import suppress
from pathlib import Path

from producer.errors import ProducerError, StoreError
from producer.record.format import FILE_NAME

_SCRATCH = ".partial"
_ABANDONED_SECONDS = 3600
# Faults of one path; any other means that the folder as a whole cannot be written.
_PATH_FAULTS = (errno.EISDIR, errno.ENOTDIR, errno.EEXIST, errno.EACCES, errno.ENOTEMPTY)


def paper_folder(arxiv_id: str) -> str:
    return f"paper/{arxiv_id}"


def record_name(arxiv_id: str) -> str:
    return f"{paper_folder(arxiv_id)}/{FILE_NAME}"


class OutputFolder:
    """Paths are strings here: pathlib would cost more than the system calls."""

    def __init__(self, root: Path) -> None:
        self._root = str(root)
        self._scratch = root / _SCRATCH
        self._partial = f"{self._scratch}/{secrets.token_hex(8)}"

    def write(self, name: str, content: bytes) -> str:
        """Returns the new file's stamp."""
        path = f"{self._root}/{name}"
        try:
            stamp = self._write_partial(content)
        except OSError as error:
            self._discard()
            raise StoreError(f"cannot write to {self._root}: {error.strerror}") from error
        try:
            try:
                os.replace(self._partial, path)
            except FileNotFoundError:
                os.makedirs(path.rpartition("/")[0], exist_ok=True)
                os.replace(self._partial, path)
        except OSError as error:
            self._discard()
            failure = ProducerError if error.errno in _PATH_FAULTS else StoreError
            raise failure(f"cannot write {path}: {error.strerror}") from error
        return stamp

    def remove(self, name: str) -> None:
        """Remove a folder with all that it holds, if it is there."""
        path = f"{self._root}/{name}"
        try:
            with suppress(FileNotFoundError):
                shutil.rmtree(path)
        except OSError as error:
            raise ProducerError(f"cannot remove {path}: {error.strerror}") from error

    def stamp(self, name: str) -> str | None:
        """Tells the file that we wrote from any other."""
        try:
            return _stamp(os.stat(f"{self._root}/{name}"))
        except OSError:
            return None

    def sweep(self) -> None:
        """Remove what killed runs left half written."""
        with suppress(OSError):
            for path in self._scratch.iterdir():
                if path.stat().st_mtime < time.time() - _ABANDONED_SECONDS:
                    path.unlink()

    def _write_partial(self, content: bytes) -> str:
        try:
            with open(self._partial, "wb") as file:
                file.write(content)
                file.flush()
                return _stamp(os.fstat(file.fileno()))
        except FileNotFoundError:
            self._scratch.mkdir(parents=True, exist_ok=True)
            return self._write_partial(content)

    def _discard(self) -> None:
        with suppress(OSError):
            os.unlink(self._partial)


def _stamp(status: os.stat_result) -> str:
    return f"{status.st_size}:{status.st_mtime_ns}"
