"""An OpenAI-compatible server on loopback, which answers and fails as a test tells it to."""

import json
import os
import re
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from exonym.translation.llm import client


@dataclass
class Request:
    path: str
    headers: dict
    body: dict
    time: float

    @property
    def data(self):
        """The first user message."""
        return next(message["content"] for message in self.body["messages"] if message["role"] == "user")

    @property
    def source(self):
        return re.search(r"<source(\d*)>\n(.*)\n</source\1>\Z", self.data, re.S)[2]


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        request = Request(self.path, dict(self.headers), body, time.monotonic())
        answer = self.server.next_answer(request)
        if answer is None:
            return
        status, content, *headers = self.server.completion(answer) if isinstance(answer, str) else answer
        if isinstance(content, dict | list):
            content = json.dumps(content).encode()
        with suppress(ConnectionError):
            self.send_response(status)
            for name, value in dict(*headers).items():
                self.send_header(name, value)
            self.end_headers()
            for chunk in [content] if isinstance(content, bytes) else content:
                self.wfile.write(chunk)

    def log_message(self, *_):
        pass


class MockEndpoint(ThreadingHTTPServer):
    """It gives its `answers` in turn, and the last from then on.

    One is a text, a tuple of status, body and perhaps headers, None to hang up, or a function of the request.
    """

    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.answers = ["gut"]
        self.requests = []
        self.closing = threading.Event()
        self._lock = threading.Lock()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def next_answer(self, request):
        with self._lock:
            self.requests.append(request)
            answer = self.answers.pop(0) if len(self.answers) > 1 else self.answers[0]
        return answer(request) if callable(answer) else answer

    def hang(self, _request):
        self.closing.wait()

    def close(self):
        self.closing.set()
        self.shutdown()
        self.server_close()

    @staticmethod
    def completion(content, finish="stop", **more):
        return 200, {"choices": [{"message": {"content": content, **more}, "finish_reason": finish}]}


@pytest.fixture
def endpoint():
    server = MockEndpoint()
    yield server
    server.close()


@pytest.fixture
def elsewhere():
    """A second server, which nothing may contact unasked."""
    server = MockEndpoint()
    yield server
    server.close()


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    """Keeps a developer's own settings, key and answers out of the tests, and shortens the back-off."""
    for variable in [name for name in os.environ if name.startswith("EXONYM_LLM_")]:
        monkeypatch.delenv(variable)
    monkeypatch.setattr(client, "cache_folder", lambda: tmp_path / "cache")
    monkeypatch.setattr(client, "_FIRST_BACKOFF_SECONDS", 0.01)
    return tmp_path / "cache"
