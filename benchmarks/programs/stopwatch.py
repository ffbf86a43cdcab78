"""Runs a command and prints what it cost. A child's peak memory starts at its parent's, so the
parent must be as small as this."""

import os
import sys
import time

MAXRSS_PER_MEGABYTE = 1 << 20 if sys.platform == "darwin" else 1 << 10

silence = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
started = time.perf_counter()
child = os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ, file_actions=silence)
_, status, usage = os.wait4(child, 0)
wall = time.perf_counter() - started
processor, megabytes = usage.ru_utime + usage.ru_stime, usage.ru_maxrss / MAXRSS_PER_MEGABYTE
print([os.waitstatus_to_exitcode(status), wall, processor, megabytes])
