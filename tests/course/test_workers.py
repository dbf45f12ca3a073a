import os
import time

import psutil
import pytest

from derivant.course.workers import Stopped, Workers


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("while True: pass", "more than 2 seconds"),
        ("hoard = b'x' * 300_000_000; import time; time.sleep(9)", "more than 150 MB"),
        ("import os; os._exit(1)", "its process died"),
    ],
)
def test_a_bad_call_costs_only_itself(code, message):
    with Workers(1, seconds=2 if "seconds" in message else 30, megabytes=150) as workers:
        bad, after = workers.submit(exec, code, {}), workers.submit(pow, 2, 5)
        with pytest.raises(Stopped, match=message):
            bad.result()
        assert after.result() == 32


def test_an_exception_or_a_print_leaves_the_process_in_use():
    with Workers(1) as workers:
        pid = workers.submit(os.getpid).result()
        workers.submit(print, "noise", flush=True)
        with pytest.raises(ZeroDivisionError):
            workers.submit(divmod, 1, 0).result()
        assert workers.submit(os.getpid).result() == pid != os.getpid()


def test_cancelling_ends_a_call_under_way():
    workers = Workers(1)
    pid = workers.submit(os.getpid).result()
    sleeping = workers.submit(time.sleep, 600)
    while not sleeping.running():
        time.sleep(0.01)
    workers.shutdown(cancel_futures=True)
    assert str(sleeping.exception()) == "it was called off"
    assert not psutil.pid_exists(pid)
