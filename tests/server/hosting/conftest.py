import subprocess
from contextlib import AsyncExitStack

import pytest

from tests.server.hosting.rig import Held, Mosquitto, Running
from tests.support import program
from turnwire.server.hosting.config import HostFile
from turnwire.server.hosting.host import Host


@pytest.fixture(autouse=True)
def no_secrets(monkeypatch):
    for name in ("TOKEN", "TOKEN_FILE", "CA_FILE", "MQTT_USER", "MQTT_PASSWORD"):
        monkeypatch.delenv(f"TURNWIRE_{name}", raising=False)


@pytest.fixture(scope="session")
def certificates(tmp_path_factory):
    """Two self-signed (certificate, key) pairs for loopback."""
    folder = tmp_path_factory.mktemp("tls")
    pairs = [(folder / f"{name}.crt", folder / f"{name}.key") for name in ("first", "second")]
    for certificate, key in pairs:
        flags = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost"
        names = ["-addext", "subjectAltName=IP:127.0.0.1,DNS:localhost"]
        command = [program("openssl"), *flags.split(), *names, "-out", certificate, "-keyout", key]
        subprocess.run(command, check=True, capture_output=True)
    return pairs


@pytest.fixture
def held(tmp_path):
    return Held(tmp_path)


@pytest.fixture
def broker(tmp_path):
    with Mosquitto(tmp_path) as mosquitto:
        yield mosquitto


@pytest.fixture
async def hosted(tmp_path, monkeypatch):
    """Starts a host in this process, from the text of its file."""
    monkeypatch.setattr("turnwire.engine.search.pool.POOL.share", lambda: None)
    async with AsyncExitStack() as stack:

        async def start(text, tcp=True):
            path = tmp_path / "bots.toml"
            path.write_text(text + "\n[tcp]\nport = 0\n" * tcp)
            host = Host(HostFile(path).deployment)
            stack.push_async_callback(host.close)
            await host.start()
            return Running(host, stack)

        yield start
