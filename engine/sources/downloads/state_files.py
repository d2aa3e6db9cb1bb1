"""A US state's business file of Google Local."""

from functools import partial
from pathlib import Path

from engine.core.progress import Progress
from engine.sources.downloads.transfer import Endpoint, fetch
from engine.sources.files import Stream, reading
from engine.sources.registry import GOOGLE

TERMS = (
    f"{GOOGLE.terms} It was collected at UC San Diego up to September 2021, and its authors ask to "
    "be cited (Li, Shang and McAuley 2022; Yan and others 2023). Whether you may use it is for you "
    "to judge; keep it to a private server."
)
MAX_FILE_MB = 1000
_SILENCE_SECONDS = 120


def business_file_name(state: str) -> str:
    return f"meta-{state.replace(' ', '_').replace('_Of_', '_of_')}.json.gz"


def download_businesses(state: str, folder_url: str, target: Path, progress: Progress) -> None:
    name = business_file_name(state)
    endpoint = Endpoint("Google Local", folder_url + name, "FORKCAST_GOOGLE_LOCAL_URL")
    remedy = (
        f"Its host has moved before: set {endpoint.setting} to the folder that holds {name}, or "
        "import without --with."
    )
    stage = f"Downloading Google Local's {state}"
    progress(stage, 0)
    answer = fetch(
        endpoint,
        target,
        limit_mb=MAX_FILE_MB,
        silence=_SILENCE_SECONDS,
        progress=partial(progress, stage),
    )
    if answer.status != 200:
        is_passing = answer.status == 429 or answer.status >= 500
        raise endpoint.failure(f"did not send {name} ({answer})", "" if is_passing else remedy)
    with reading(name), target.open("rb") as raw, Stream.open(name, raw) as stream:
        if "gmap_id" not in stream.json_fields:
            raise endpoint.failure(f"sent something other than {name}", remedy)
