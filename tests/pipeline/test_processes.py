import os
import time

from producer.pipeline.processes import local_pool

HELD = []


def hold(megabytes):
    HELD.append(b"x" * (megabytes << 20))
    # loky looks at a worker's memory at most once a second.
    time.sleep(1.1 if megabytes else 0)
    return os.getpid()


def test_a_worker_whose_caches_have_filled_is_not_restarted():
    with local_pool(1) as pool:
        pids = {pool.submit(hold, megabytes).result() for megabytes in (0, 350, 0)}
    assert len(pids) == 1
