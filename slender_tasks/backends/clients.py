"""Requests through a vendor's own client, which retries and heeds `Retry-After`. OpenAI's serves any JSON service."""

import ssl
import threading
import time
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any
from urllib.parse import parse_qsl

from slender_tasks.credentials import masked
from slender_tasks.errors import SlenderError


class Rejected(SlenderError):
    """The service will not take this request as it stands."""


class Unanswered(SlenderError):
    """A failure that the client does not try again, and that another try may not meet."""

    def __init__(self, message: str, wait: float = 0.5) -> None:
        super().__init__(message)
        self.wait = wait


class Client:
    """`lm` is lm-eval's model, which has the address, the key and the limits. `vendor` names the client's class."""

    def __init__(self, lm: Any, vendor: str) -> None:
        try:
            self._sdk = sdk = import_module(vendor.lower())
        except ImportError:
            raise SlenderError(f"{vendor}'s client is not installed. Install the `{vendor.lower()}` extra.") from None
        self._lm, self._last_try = lm, threading.local()
        self.url, _, query = lm.base_url.partition("?")
        headers = {name: value for name, value in lm.header.items() if value != "Bearer "}
        self._options = {"params": dict(parse_qsl(query)), "headers": {"Authorization": sdk.Omit(), **headers}}
        verify = lm.verify_certificate and (not lm.ca_cert_path or ssl.create_default_context(cafile=lm.ca_cert_path))
        http = sdk.DefaultHttpxClient(verify=verify, event_hooks={"request": [self._start_clock]})
        limits = {"max_retries": max(0, lm.max_retries - 1), "timeout": lm.timeout}
        self._client = getattr(sdk, vendor)(api_key="in the headers", base_url=self.url, http_client=http, **limits)

    @property
    def seconds(self) -> float:
        """Since this thread's last try began, and so without the failed tries and the waits before it."""
        return time.perf_counter() - self._last_try.start

    def post(self, body: dict[str, Any]) -> Any:
        with self._errors_told(body):
            return self._client.post(self.url, body=body, cast_to=object, options=self._options)

    def stream(self, body: dict[str, Any]) -> Generator[Any]:
        """Closing this closes the connection, at which a server stops generating."""
        how = {"cast_to": object, "options": self._options, "stream": True, "stream_cls": self._sdk.Stream[object]}
        with self._errors_told(body), self._client.post(self.url, body=body | {"stream": True}, **how) as chunks:
            yield from chunks

    def get(self, url: str) -> Any:
        with self._errors_told({}):
            return self._client.get(url, cast_to=object, options=self._options | {"max_retries": 0})

    def masked(self, said: object, body: dict[str, Any]) -> str:
        """The service's own words, less any secret of the request that they echo."""
        sent = {"headers": self._lm.header, "url": self._lm.base_url, "auth": getattr(self._last_try, "auth", "")}
        return masked(str(said), sent | {key: body[key] for key in body.keys() - {"prompt", "messages"}})[:400]

    def _start_clock(self, request: Any) -> None:
        self._last_try.start, self._last_try.auth = time.perf_counter(), request.headers.get("Authorization", "")

    @contextmanager
    def _errors_told(self, body: dict[str, Any]) -> Iterator[None]:
        gave_up = f"gave no answer in {max(1, self._lm.max_retries)} tries"
        try:
            yield
        except self._sdk.APIStatusError as error:
            status = error.status_code
            said = f"HTTP {status}, {self.masked(error.response.text, body)}"
            if status >= 500 or status in (408, 429):
                raise SlenderError(f"{gave_up}: {said}") from None
            raise (Rejected if status in (400, 422) else SlenderError)(f"rejected a request: {said}") from None
        except self._sdk.APIConnectionError as error:
            raise SlenderError(f"{gave_up}: {type(error.__cause__ or error).__name__}") from None
        except Exception as error:  # of a stream that broke off, or of a body that is no JSON
            raise Unanswered(self.masked(repr(error), body)) from None
