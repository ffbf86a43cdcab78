# python: 3.12
import threading
from concurrent.futures import ThreadPoolExecutor


def fetch_all(hosts):
    go = threading.Event()
    with ThreadPoolExecutor() as pool:
        jobs = {pool.submit(lambda: go.wait() and host): host for host in hosts}  # want: warning late-binding
        go.set()
        return [job.result() for job in jobs]


assert fetch_all(["a", "b"]) == ["b", "b"]
