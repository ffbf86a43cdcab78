"""A pool of processes that survives the loss of any of them.

`concurrent.futures` gives up on all its work when one process dies, and importing it takes a tenth
of a large run. A worker here reads a line of JSON with paths, and answers with a line of outcomes.
"""

import json
import os
import signal
import sys
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, suppress
from queue import SimpleQueue
from threading import Thread
from typing import IO

from scope_ls.project.running.checker import Checker
from scope_ls.project.running.memory import collect_rarely
from scope_ls.project.running.outcome import Outcome
from scope_ls.project.running.task import Task

Batch = list[str]
Answer = tuple[Batch, list[Outcome] | None]
"""A batch has no outcomes if its worker died."""

_SMALLEST_BATCH, _LARGEST_BATCH = 10_000, 500_000  # in bytes of source


def check_in_workers(
    task: Task, sizes: dict[str, int], count: int, checker: Checker | None
) -> Generator[tuple[str, Outcome], None, None]:
    """Each path with its outcome, as they come. Closing the iterator ends the workers.

    Workers are forked from this process if a `checker` is given for them to inherit, else spawned.
    """
    waiting = deque(_batches(sizes, count))
    lost: set[str] = set()
    while waiting:
        with closing(_answers(task, waiting, count, checker)) as answers:
            for batch, outcomes in answers:
                if outcomes is not None:
                    yield from zip(batch, outcomes, strict=True)
                elif len(batch) > 1:
                    waiting.extend([path] for path in batch)
                elif batch[0] not in lost:
                    lost.add(batch[0])
                    waiting.append(batch)
                else:
                    yield batch[0], {"problems": ["the process that checked it died, twice"]}


def _answers(
    task: Task, waiting: deque[Batch], count: int, checker: Checker | None
) -> Generator[Answer, None, None]:
    """Start workers, and pass on their answers until each has died or found nothing waiting."""
    workers: list[_Worker] = []
    threads: list[Thread] = []
    answers: SimpleQueue[Answer | None] = SimpleQueue()
    try:
        # All the forks come before the first thread: a fork copies locks but not their holders.
        for _ in range(min(count, len(waiting))):
            workers.append(_fork(checker, workers) if checker else _spawn(task))
        for worker in workers:
            thread = Thread(target=worker.feed, args=(waiting, answers), daemon=True)
            thread.start()
            threads.append(thread)
        for _ in workers:
            yield from iter(answers.get, None)
    finally:
        for worker in workers:
            worker.stop()
        for thread in threads:
            thread.join()


def _batches(sizes: dict[str, int], count: int) -> Iterator[Batch]:
    """Big files first and batches ever smaller, so that the workers finish together."""
    remaining = sum(sizes.values())
    batch: Batch = []
    weight = 0
    for path in sorted(sizes, key=sizes.__getitem__, reverse=True):
        batch.append(path)
        weight += sizes[path]
        if weight >= min(max(remaining // (3 * count), _SMALLEST_BATCH), _LARGEST_BATCH):
            yield batch
            batch, weight, remaining = [], 0, remaining - weight
    if batch:
        yield batch


class _Worker:
    def __init__(self, requests: IO[bytes], replies: IO[bytes], stop: Callable[[], None]) -> None:
        self.requests = requests
        self.replies = replies
        self.stop = stop

    def feed(self, waiting: deque[Batch], answers: SimpleQueue[Answer | None]) -> None:
        """Hand out batches until none waits or the worker dies. None marks the end."""
        try:
            with suppress(IndexError, OSError), self.requests, self.replies:
                while True:
                    batch = waiting.popleft()
                    outcomes = self._request(batch)
                    answers.put((batch, outcomes))
                    if outcomes is None:
                        break
        finally:
            answers.put(None)

    def _request(self, batch: Batch) -> list[Outcome] | None:
        try:
            _send(self.requests, batch)
            outcomes: list[Outcome] = json.loads(self.replies.readline())
        except (OSError, ValueError):
            return None
        return outcomes


def _send(stream: IO[bytes], message: Sequence[object]) -> None:
    stream.write(json.dumps(message).encode() + b"\n")
    stream.flush()


def _fork(checker: Checker, siblings: list[_Worker]) -> _Worker:
    (their_input, our_output), (our_input, their_output) = os.pipe(), os.pipe()
    process = os.fork()
    if process == 0:
        try:
            # With our ends closed here, the worker sees the end of its input if we are killed.
            for sibling in siblings:
                os.close(sibling.requests.fileno())
                os.close(sibling.replies.fileno())
            os.close(our_input)
            os.close(our_output)
            _serve(checker, os.fdopen(their_input, "rb"), os.fdopen(their_output, "wb"))
        finally:
            os._exit(0)
    os.close(their_input)
    os.close(their_output)

    def stop() -> None:
        os.kill(process, signal.SIGKILL)
        os.waitpid(process, 0)

    return _Worker(os.fdopen(our_output, "wb"), os.fdopen(our_input, "rb"), stop)


def _spawn(task: Task) -> _Worker:
    from scope_ls.project.running.spawning import spawn

    process = spawn(__name__, json.dumps(task))
    assert process.stdin and process.stdout

    def stop() -> None:
        process.kill()
        process.wait()

    return _Worker(process.stdin, process.stdout, stop)


def serve(encoded_task: str) -> None:
    task = Task(*json.loads(encoded_task))
    collect_rarely()
    with suppress(BrokenPipeError, KeyboardInterrupt):
        _serve(Checker(task, task.configuration()), sys.stdin.buffer, sys.stdout.buffer)
    os._exit(0)


def _serve(checker: Checker, requests: IO[bytes], replies: IO[bytes]) -> None:
    for line in requests:
        _send(replies, [checker.check(path) for path in json.loads(line)])
