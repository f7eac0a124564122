"""Keeps one worker process running for each queue."""

import os
import subprocess
import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def running_workers(queues: Iterable[str]) -> Iterator[None]:
    workers = {queue: _start(queue) for queue in queues}
    stopping = threading.Event()

    def restart_the_dead() -> None:
        while not stopping.wait(1):
            workers.update({queue: _start(queue) for queue in workers if workers[queue].poll() is not None})

    watcher = threading.Thread(target=restart_the_dead, daemon=True)
    watcher.start()
    try:
        yield
    finally:
        stopping.set()
        watcher.join()
        for worker in workers.values():
            # Jobs can safely run again, so nothing is gained by waiting for one to finish.
            worker.kill()
            worker.communicate()


def _start(queue: str) -> subprocess.Popen[bytes]:
    # -P keeps a "config" or "apps" folder in the user's working directory from shadowing ours.
    search_path = [str(Path(__file__).resolve().parents[1]), os.environ.get("PYTHONPATH", "")]
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "config.worker", queue, "--supervised"],
        stdin=subprocess.PIPE,
        env={**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, search_path))},
        start_new_session=True,
    )
