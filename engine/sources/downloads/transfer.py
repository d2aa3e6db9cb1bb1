"""One HTTP request, whose answer is written to a file."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

import aiohttp
from yarl import URL

from engine.core.errors import CERTIFICATE_REMEDY, ForkcastError

_CONNECT_SECONDS = 30
_CHUNK = 1 << 16


class DownloadError(ForkcastError):
    def __init__(self, fault: str, remedy: str) -> None:
        super().__init__(f"{fault}. Nothing was changed. {remedy}")
        self.fault = fault


@dataclass(frozen=True, slots=True)
class Endpoint:
    """Where a download comes from."""

    name: str
    url: str
    setting: str
    """The variable that changes its address."""

    def __str__(self) -> str:
        """Its name and host, without the path or the user, either of which may hold a key."""
        return f"{self.name} at {URL(self.url).host}"

    def failure(self, what: str, remedy: str = "") -> DownloadError:
        remedy = remedy or f"Try again later, or check {self.setting}."
        return DownloadError(f"{self} {what}", remedy)


@dataclass(frozen=True, slots=True)
class HttpAnswer:
    status: int
    reason: str
    retry_after: int
    """Seconds; 0 if the server names none."""

    def __str__(self) -> str:
        return f"HTTP {self.status} {self.reason}".strip()


def fetch(
    endpoint: Endpoint,
    target: Path,
    form: dict[str, str] | None = None,
    *,
    limit_mb: int,
    silence: float,
    progress: Callable[[float], None],
) -> HttpAnswer:
    """GET, or POST a `form`. If the status is 200, `target` holds the whole answer.

    `silence` is how many seconds the server may send nothing. A POST is not redirected.
    """

    async def transfer() -> HttpAnswer:
        async with (
            aiohttp.ClientSession(
                headers={"User-Agent": f"Forkcast/{version('forkcast')}"},
                timeout=aiohttp.ClientTimeout(connect=_CONNECT_SECONDS, sock_read=silence),
                trust_env=True,  # For a proxy.
            ) as session,
            session.request(
                "POST" if form else "GET", endpoint.url, data=form, allow_redirects=not form
            ) as response,
        ):
            if response.status == 200:
                await save(response)
            asked = response.headers.get("Retry-After", "")
            wait = int(asked) if asked.isdecimal() and len(asked) < 10 else 0
            return HttpAnswer(response.status, response.reason or "", wait)

    async def save(response: aiohttp.ClientResponse) -> None:
        expected = response.content_length or 0
        with target.open("wb") as file:
            async for chunk in response.content.iter_chunked(_CHUNK):
                if max(expected, file.tell() + len(chunk)) > limit_mb << 20:
                    raise endpoint.failure(
                        f"sent more than the limit of {limit_mb:,} MB",
                        f"Give a smaller --radius, or check {endpoint.setting}.",
                    )
                file.write(chunk)
                progress(min(file.tell() / expected, 1) if expected else 0)

    try:
        return asyncio.run(transfer())
    except aiohttp.ClientConnectorCertificateError as error:
        raise endpoint.failure(
            "has a certificate that Python cannot verify", CERTIFICATE_REMEDY
        ) from error
    except (aiohttp.ClientConnectorError, aiohttp.ConnectionTimeoutError) as error:
        cause = getattr(error, "strerror", None) or "no connection"
        raise endpoint.failure(
            f"cannot be reached ({cause})", f"Check the network, and {endpoint.setting}."
        ) from error
    except TimeoutError as error:
        raise endpoint.failure(f"sent nothing for {silence:g} seconds") from error
    except (aiohttp.ClientPayloadError, aiohttp.ClientConnectionError) as error:
        raise endpoint.failure("broke off, so its answer is cut short", "Try again.") from error
    except aiohttp.ClientError as error:
        raise endpoint.failure(f"gave no usable answer ({type(error).__name__})") from error
