import shutil
import ssl
import subprocess

import pytest

from engine.core.errors import ForkcastError
from engine.sources.downloads.transfer import Endpoint, fetch
from tests.download_server import Sent, serving

MEGABYTE = 1 << 20


def download(server, target):
    endpoint = Endpoint("The host", server.google_local_url + "file", "SETTING")
    return fetch(endpoint, target, limit_mb=1, silence=60, progress=lambda _: None)


def test_an_answer_of_no_stated_length_stops_at_the_limit(tmp_path):
    target = tmp_path / "file"
    with serving() as server:
        server.files["file"] = Sent(bytes(MEGABYTE), headers={"Content-Length": None})
        download(server, target)
        assert target.stat().st_size == MEGABYTE

        server.files["file"].body += b"x"
        with pytest.raises(ForkcastError, match="more than the limit of 1 MB"):
            download(server, target)
    assert target.stat().st_size <= MEGABYTE


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl to make a certificate")
def test_a_certificate_that_cannot_be_verified_is_not_blamed_on_the_network(tmp_path):
    request = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test -keyout key -out cert"
    subprocess.run(request.split(), cwd=tmp_path, check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "cert", tmp_path / "key")
    with serving(tls=tls) as server, pytest.raises(ForkcastError, match="Install Certificates"):
        download(server, tmp_path / "file")
