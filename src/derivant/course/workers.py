"""An executor whose calls may hang, swell or crash without harm to one another.

The process pools of the standard library break as a whole when one process dies, cannot stop a call, and
import the caller's script again. Here each thread has a process of its own, watches it, and replaces it.
"""

import contextlib
import faulthandler
import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import partial
from typing import Any

import psutil

from derivant.collector import collect_less_often

SECONDS = 60
MEGABYTES = 1_000
_GLANCE = 0.05
# The caller's path replaces the current folder, which may hold students' files named like modules.
_START = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"


class Stopped(Exception):
    """A call gave no answer. The message says why."""


class OutOfTime(Stopped):
    pass


class Workers(ThreadPoolExecutor):
    def __init__(self, count: int, seconds: float = SECONDS, megabytes: int = MEGABYTES) -> None:
        super().__init__(count)
        self._start = partial(_Worker, seconds, megabytes)
        self._workers: dict[int, _Worker] = {}
        self._abandoned = threading.Event()

    def submit[T](self, function: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        return super().submit(self._call, partial(function, *args, **kwargs))

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """With `cancel_futures`, calls that have begun are stopped too."""
        if cancel_futures:
            self._abandoned.set()
        super().shutdown(wait=True, cancel_futures=cancel_futures)
        while self._workers:
            self._workers.popitem()[1].end()

    def _call[T](self, call: Callable[[], T]) -> T:
        thread = threading.get_ident()
        if thread not in self._workers:
            self._workers[thread] = self._start()
        try:
            return self._workers[thread].run(call, self._abandoned)
        except Stopped:
            self._workers.pop(thread).end()
            raise


class _Worker:
    def __init__(self, seconds: float, megabytes: int) -> None:
        self._seconds, self._megabytes = seconds, megabytes
        command = [sys.executable, "-c", _START, *sys.path]
        self._process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True
        )
        self._messenger = ThreadPoolExecutor(1)

    def run[T](self, call: Callable[[], T], abandoned: threading.Event) -> T:
        answer = self._messenger.submit(self._exchange, pickle.dumps((call, self._seconds)))
        # Counting glances leaves out any time for which the machine slept.
        for _ in range(round(self._seconds / _GLANCE)):
            if wait([answer], _GLANCE).done:
                value: T = answer.result()
                return value
            if abandoned.is_set():
                raise Stopped("it was called off")
            if self._memory() > self._megabytes * 10**6:
                raise Stopped(f"it needed more than {self._megabytes:,} MB of memory")
        raise OutOfTime(f"it took more than {self._seconds:g} seconds")

    def end(self) -> None:
        self._process.kill()
        self._messenger.shutdown()
        with contextlib.suppress(OSError), self._process:
            pass  # Leaving the block closes the pipes and waits for the process.

    def _exchange(self, request: bytes) -> Any:
        assert self._process.stdin and self._process.stdout
        try:
            self._process.stdin.write(request)
            self._process.stdin.flush()
            value, error = pickle.load(self._process.stdout)
        except OSError, EOFError, pickle.UnpicklingError:
            raise Stopped("its process died") from None
        if error:
            raise error
        return value

    def _memory(self) -> int:
        """In an environment on Windows, the process that we start only launches the real one."""
        try:
            process = psutil.Process(self._process.pid)
            launched = process.children() if psutil.WINDOWS else []
            return sum(each.memory_info().rss for each in (process, *launched))
        except psutil.Error:
            return 0


def serve() -> None:
    """Answer calls until the other end has gone."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    collect_less_often()
    requests, answers, sys.stdout = sys.stdin.buffer, sys.stdout.buffer, sys.stderr
    with open(os.devnull, "w") as nowhere, contextlib.suppress(EOFError, OSError):
        while True:
            call, seconds = pickle.load(requests)
            # If the watcher is killed, a call that hangs must still end.
            faulthandler.dump_traceback_later(3 * seconds, exit=True, file=nowhere)
            answer = _answer(call)
            faulthandler.cancel_dump_traceback_later()
            answers.write(answer)
            answers.flush()
    os._exit(0)


def _answer(call: Callable[[], object]) -> bytes:
    try:
        return pickle.dumps((call(), None))
    except Exception as error:
        return pickle.dumps((None, error))
