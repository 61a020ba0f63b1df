"""No caller holds a connection, or a stop, for ever."""

import json
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from http.client import HTTPConnection
from pathlib import Path

import pytest

PATIENCE = 60


@pytest.fixture
def start():
    with ExitStack() as running:

        def start(**bounds):
            settings = [f"{name}={number}" for name, number in bounds.items()]
            command = [sys.executable, Path(__file__).with_name("small_host.py"), *settings]
            pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
            reading = running.enter_context(ThreadPoolExecutor(1))
            host = running.enter_context(subprocess.Popen(command, **pipes))
            running.callback(host.kill)
            host.said = lambda: reading.submit(host.stdout.readline).result(PATIENCE).strip()
            port = int(host.said())

            def get(path):
                connection = HTTPConnection("127.0.0.1", port, timeout=PATIENCE)
                running.callback(connection.close)
                connection.request("GET", path)
                return connection

            host.get = get
            return host

        yield start


def test_a_reader_that_stalls_is_dropped_and_one_that_reads_is_not(start):
    host = start(STALLED_SECONDS=2)
    connection = host.get("/endless")
    connection.sock.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 65_536)
    response = connection.getresponse()

    # Each pause fills the buffers, and together they outlast the bound.
    for _ in range(12):
        time.sleep(0.2)
        assert len(response.read(8_000_000)) == 8_000_000

    assert host.said() == "dropped"


def test_a_connection_past_the_limit_is_refused_until_another_ends(start):
    host = start(MOST_CONNECTIONS=2)
    held = [host.get("/never") for _ in range(2)]
    assert [host.said() for _ in held] == ["waiting", "waiting"]

    with pytest.raises(ConnectionError):
        host.get("/at_once").getresponse()

    # The host has let the connection go once it has closed its own end.
    held[0].sock.shutdown(socket.SHUT_WR)
    assert held[0].sock.recv(1) == b""
    assert host.get("/at_once").getresponse().read() == b"ok"


def test_a_request_that_outlasts_a_stop_gets_a_503_and_no_traceback(start):
    host = start()
    connection = host.get("/never")
    assert host.said() == "waiting"

    host.terminate()

    response = connection.getresponse()
    assert (response.status, json.load(response)["error"]["code"]) == (503, "server_stopping")
    assert (host.wait(PATIENCE), "Traceback" in host.stderr.read()) == (0, False)
