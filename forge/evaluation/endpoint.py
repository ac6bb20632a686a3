"""Ask a model at an OpenAI-compatible endpoint. The key goes to that address and to no other."""

import json
import threading
import urllib.request
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import TypeVar
from urllib.parse import parse_qsl, quote, unquote, urlsplit

import urllib3
from urllib3.exceptions import HTTPError, InvalidHeader

from forge import __version__
from forge.evaluation.cases import EvalError
from forge.evaluation.chat import TOOLS, Message, ModelReply, NoReplyError, parse_reply
from forge.skills import limits

T = TypeVar("T")

_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_SHORTEST_SECRET = 8  # Local servers take a word such as "none", which an answer may well hold.
# A busy server is asked three more times, after the wait that it names or else a growing one.
_RETRY = urllib3.Retry(
    total=3,
    allowed_methods=None,
    status_forcelist=(429, 502, 503, 504),
    backoff_factor=1,
    retry_after_max=120,
)


@dataclass(frozen=True)
class Endpoint:
    """A model, and how to reach it. `settings` go in each request, and `timeout` is in seconds."""

    url: str = field(repr=False)
    model: str
    settings: dict[str, float]
    timeout: float
    key: str = field(repr=False)

    def __post_init__(self) -> None:
        try:
            parts = urlsplit(self.url)
            usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            usable = False
        if not usable or " " in self.url or not self.url.isprintable():
            raise EvalError("The endpoint is no URL. Give one such as http://127.0.0.1:8080/v1.")
        if "@" in parts.netloc:
            raise EvalError("The endpoint holds a credential. Pass it by --key-variable instead.")
        if not (self.key.isascii() and self.key.isprintable()):
            raise EvalError("The key has a line break or a letter outside ASCII. Set it again.")
        if self.key and parts.scheme == "http" and parts.hostname not in _LOOPBACK:
            raise EvalError("Over http, anyone on the network could read the key. Use https.")

    @property
    def shown(self) -> str:
        """Name the endpoint without its query, where some services put a secret."""
        return urlsplit(self.url)._replace(query="", fragment="").geturl()

    def ask(self, messages: Sequence[Message]) -> ModelReply:
        """Get the model's next reply, or raise NoReplyError."""
        request = {"model": self.model, "messages": messages, "tools": TOOLS, **self.settings}
        try:
            status, body = self._post_with_retries(json.dumps(request).encode())
        except (TimeoutError, urllib3.exceptions.ReadTimeoutError):
            text = f"No whole reply came in {self.timeout:g} s. Raise --timeout."
            raise NoReplyError("slow", text) from None
        except (HTTPError, OSError, ValueError) as error:
            cause = self._hide_secrets(str(error.__cause__ or error))
            text = f"{self.shown} gave no reply ({cause}). Check that the server is running there."
            raise NoReplyError("unreachable", text) from None
        if status == 200:
            return parse_reply(_hide(body, self.key))
        if "max_tokens" in self.settings and "max_completion_tokens" in body:
            # Some servers know only the old name, and some models refuse it.
            self.settings["max_completion_tokens"] = self.settings.pop("max_tokens")
            return self.ask(messages)
        if 300 <= status < 400:
            text = "The endpoint redirects, which Forge never follows. Give the final address."
            raise NoReplyError("rejected", text)
        said = self._hide_secrets(body)[:300].strip()
        raise NoReplyError("rejected", f"HTTP {status}: {said}{_hint(status)}")

    def _post_with_retries(self, data: bytes) -> tuple[int, str]:
        """Give each try the whole time limit, whatever the wait before it."""
        retry = _RETRY
        while True:
            response, body = _within(self.timeout, lambda: self._post(data))
            if not retry.total or not retry.is_retry("POST", response.status):
                return response.status, body.decode(errors="replace")
            retry = retry.increment("POST", response=response)
            try:
                retry.sleep(response)
            except InvalidHeader:
                retry.sleep()

    def _post(self, data: bytes) -> tuple[urllib3.BaseHTTPResponse, bytes]:
        parts = urlsplit(self.url)
        path = parts.path.rstrip("/").removesuffix("/chat/completions") + "/chat/completions"
        headers = {"Content-Type": "application/json", "User-Agent": f"forge/{__version__}"}
        if self.key:
            headers["Authorization"] = f"Bearer {self.key}"
        with self._client() as client:
            response = client.request(
                "POST",
                parts._replace(path=path, fragment="").geturl(),
                body=data,
                headers=headers,
                timeout=self.timeout,
                retries=False,
                redirect=False,
                preload_content=False,
            )
            with response:
                body = response.read(limits.TEXT_BYTES + 1)
        if len(body) > limits.TEXT_BYTES:
            raise NoReplyError("malformed", "The reply is larger than 2 MiB.")
        return response, body

    def _client(self) -> urllib3.PoolManager:
        """Go through the system's proxy, except to this machine."""
        parts = urlsplit(self.url)
        proxy = urllib.request.getproxies().get(parts.scheme)
        if not proxy or parts.hostname in _LOOPBACK or urllib.request.proxy_bypass(parts.netloc):
            return urllib3.PoolManager()
        url = urllib3.util.parse_url(proxy if "://" in proxy else f"http://{proxy}")
        login = urllib3.make_headers(proxy_basic_auth=url.auth and unquote(url.auth))
        return urllib3.ProxyManager(url._replace(auth=None).url, proxy_headers=login)

    def _hide_secrets(self, error: str) -> str:
        """Take the key and the URL's query out of an error, which may quote either."""
        query = urlsplit(self.url).query
        values = (value for _, value in parse_qsl(query))
        return _hide(error, self.key, *query.split("&"), *values)


def _hide(text: str, *secrets: str) -> str:
    """Replace each secret, whether it is written plainly, as in JSON or as in a URL."""
    for secret in secrets:
        if len(secret) >= _SHORTEST_SECRET:
            for form in (secret, secret.replace("/", r"\/"), quote(secret)):
                text = text.replace(form, "[key]")
    return text


def _within(seconds: float, action: Callable[[], T]) -> T:
    """Run an action in a thread, and raise TimeoutError if it takes longer than `seconds`.

    A socket's timeout is for each read, so it never stops a reply that trickles in.
    """
    future: Future[T] = Future()

    def run() -> None:
        try:
            future.set_result(action())
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()  # An executor's would hold up the exit.
    return future.result(seconds)


def _hint(status: int) -> str:
    if status in (401, 403):
        return " Check the key, which is read from the variable that --key-variable names."
    if status == 404:
        return " Check --model, and the endpoint, which mostly ends in /v1."
    return ""
