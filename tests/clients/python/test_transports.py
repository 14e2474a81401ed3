"""Threads, forks and failures, with a process of its own and with a daemon."""

import multiprocessing
import os
import pickle
import signal
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from warrant_check import Checker, InputError, WarrantError

RIGHT, WRONG = "The Summit Tent costs $310.", "The Summit Tent costs $130."


def pid_of(checker):
    return checker._transport.child.process.pid


def gets_its_own_answers(checker, first):
    texts = [f"The Summit Tent costs ${price}." for price in range(first, first + 5)]
    return [checker.check_reply(text).sentences[0].text for text in texts] == texts


@pytest.fixture(params=["process", "daemon"])
def either(request, checker, start_daemon):
    if request.param == "process":
        yield checker
        return
    daemon = start_daemon()
    with Checker(url=daemon.url, token=daemon.mint()) as remote:
        yield remote


def test_threads_get_their_own_answers(either):
    with ThreadPoolExecutor(6) as pool:
        assert all(pool.map(lambda first: gets_its_own_answers(either, first), range(100, 700, 100)))


@pytest.mark.filterwarnings("ignore:.*multi-threaded.*")
def test_a_fork_in_the_middle_of_a_call_disturbs_neither_side(either):
    def fork(first):
        child = multiprocessing.get_context("fork").Process(
            target=lambda: os._exit(0 if gets_its_own_answers(either, first) else 1)
        )
        child.start()
        return child

    with ThreadPoolExecutor(1) as pool:
        busy = pool.map(lambda first: gets_its_own_answers(either, first), range(100, 400, 100))
        children = [fork(first) for first in (700, 800)]
        assert all(busy)
    for child in children:
        child.join(60)
    assert [child.exitcode for child in children] == [0, 0]


def test_a_checker_can_be_sent_to_a_worker(either):
    with pickle.loads(pickle.dumps(either)) as copy:
        assert copy.check_claim(RIGHT)


def test_one_process_is_kept_and_started_again_in_the_first_folder(products, monkeypatch):
    monkeypatch.chdir(products.parent)
    with Checker("products.csv") as checker:
        monkeypatch.chdir("/")
        first = pid_of(checker)
        assert checker.check_claim(RIGHT) and checker.check_reply(RIGHT) and pid_of(checker) == first
        os.kill(first, signal.SIGKILL)
        assert checker.check_reply(WRONG).decision == "block"
        second = pid_of(checker)
    assert not os.path.exists(f"/proc/{first}") and not os.path.exists(f"/proc/{second}")
    with pytest.raises(WarrantError, match="closed"):
        checker.check_reply(RIGHT)


def test_the_answer_to_an_abandoned_call_is_not_given_to_the_next(products):
    with Checker(products) as checker:
        os.kill(pid_of(checker), signal.SIGSTOP)
        checker._transport.timeout = 0.05
        with pytest.raises(WarrantError, match="no answer within"):
            checker.check_reply(RIGHT)
        checker._transport.timeout = 60
        assert checker.check_reply(WRONG).decision == "block"

        os.kill(pid_of(checker), signal.SIGSTOP)
        previous = signal.signal(signal.SIGUSR1, signal.default_int_handler)
        with pytest.raises(KeyboardInterrupt):
            threading.Timer(0.05, signal.pthread_kill, [threading.get_ident(), signal.SIGUSR1]).start()
            checker.check_reply(RIGHT)
        signal.signal(signal.SIGUSR1, previous)
        assert checker.check_reply(WRONG).decision == "block"


def test_a_checker_that_fails_sends_nothing(tmp_path):
    with Checker(tmp_path / "absent.csv") as checker:
        for use in (
            lambda: checker.check_reply("Hi!"),
            lambda: checker.guard(lambda _: "Hi!", []),
            lambda: list(checker.stream(["Hi!"])),
        ):
            with pytest.raises(WarrantError, match="absent.csv"):
                use()
    with pytest.raises(WarrantError, match="cannot start"):
        Checker(binary=tmp_path / "absent")
    for impostor in ("/bin/true", "/bin/echo"):
        with Checker(binary=impostor) as checker, pytest.raises(WarrantError):
            checker.check_reply("Hi!")


def test_options_and_warnings_pass_through(products, tmp_path, caplog):
    (tmp_path / "words.txt").write_text("courtesy: Happy zorbing\n")
    state = tmp_path / "state"
    with Checker(phrasings=tmp_path / "words.txt", record=True, state=state) as checker:
        assert checker.check_reply("Happy zorbing!", reference="ticket-9")
    assert "no knowledge" in caplog.text
    log = [os.environ["WARRANT_BINARY"], "log", "--state", state, "--reference", "ticket-9"]
    assert b"check_reply" in subprocess.check_output(log)
    with Checker(products, policy={"truth.min_confidence": 1}) as checker:
        assert checker.check_claim(RIGHT).reason == "low_confidence"


def test_a_daemons_refusals_are_errors(start_daemon):
    daemon = start_daemon()
    with Checker(url=daemon.url, token=daemon.mint("Claims.Check=knowledge:1")) as checker:
        assert checker.check_reply(RIGHT)
        with pytest.raises(WarrantError, match="budget"):
            checker.check_reply(RIGHT)
    with Checker(url=daemon.url, token=daemon.mint()) as checker:
        assert checker.compute({"count": "products"}).value == 2 and checker.lookup("Ridge Pack").facts
        with pytest.raises(WarrantError, match="Claims.Supply"):
            checker.check_reply(RIGHT, messages=[{"role": "user", "content": "Hi"}])
        with pytest.raises(InputError, match="empty"):
            checker.check_reply("")
    with Checker(url=daemon.url, token="0" * 64) as checker, pytest.raises(WarrantError):
        checker.check_reply(RIGHT)
    with pytest.raises(ValueError, match="its own knowledge"):
        Checker("products.csv", url=daemon.url, token="0")


def test_a_daemon_may_restart(start_daemon):
    daemon = start_daemon()
    token = daemon.mint("Claims.Check=knowledge:9", "Claims.Supply=knowledge:9")
    with Checker(url=daemon.url, token=token) as checker:
        assert checker.check_claim("The Quill Pen costs $3.", data=[{"name": "Quill Pen", "price": 3}])
        daemon.stop()
        daemon = start_daemon(daemon.url.removeprefix("http://"))
        assert checker.check_reply(RIGHT)
        daemon.stop()
        with pytest.raises(WarrantError, match="no answer"):
            checker.check_reply(RIGHT)
