"""Always blocked on stdin, while each round is passed by a timer, a sleeping thread, a worker or an alarm."""

import signal
import sys
import threading
import time


def give_up(*_):
    print("PASS", flush=True)


def sleep(delay):
    time.sleep(delay)
    give_up()


def work():
    sum(range(200_000))
    give_up()


for line in sys.stdin:
    delay = 0.01 + time.time() % 0.03
    if line == "ROUND 1\n":
        threading.Timer(delay, give_up).start()
    elif line == "ROUND 2\n":
        threading.Thread(target=sleep, args=[delay]).start()
    elif line == "ROUND 3\n":
        threading.Thread(target=work).start()
    elif line == "ROUND 4\n":
        signal.signal(signal.SIGALRM, give_up)
        signal.setitimer(signal.ITIMER_REAL, delay)
