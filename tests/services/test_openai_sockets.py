"""Model calls over TLS, straight and through a proxy's tunnel."""

import asyncio
import datetime
import ssl

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

import hornbook
from hornbook.services.openai import OpenAIChat, connections
from tests.graphs import TUTOR
from tests.services.test_openai_connections import endpoint  # noqa: F401


@pytest.fixture
def certificate(tmp_path):
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.datetime.now(datetime.UTC)
    name, day = x509.Name.from_rfc4514_string("CN=localhost"), datetime.timedelta(days=1)
    signed = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
        .add_extension(x509.SubjectAlternativeName([x509.DNSName("localhost")]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    (path := tmp_path / "localhost.pem").write_bytes(secret + signed.public_bytes(pem))
    return path


@pytest.fixture
def port(endpoint, certificate):  # noqa: F811
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.load_cert_chain(certificate)
    server = endpoint.run(asyncio.start_server(endpoint.serve, "127.0.0.1", 0, ssl=context))
    yield server.sockets[0].getsockname()[1]
    endpoint.loop.call_soon_threadsafe(server.close)
    for writer in endpoint.writers:
        endpoint.loop.call_soon_threadsafe(writer.transport.abort)


@pytest.fixture
def trusted(certificate, monkeypatch):
    context = ssl.create_default_context(cafile=certificate)
    monkeypatch.setattr(connections, "_certificates", lambda: context)


def reply(url):
    return hornbook.run_agent(TUTOR, "Hello", services={"chat": OpenAIChat(url, "key")}).text


def test_one_secure_connection_serves_two_calls(endpoint, port, trusted):  # noqa: F811
    assert [reply(f"https://localhost:{port}/v1") for _ in range(2)] == ["Hi", "Hi"]
    assert endpoint.opened == 1


def test_an_unknown_certificate_is_refused(port):
    with pytest.raises(hornbook.RunError, match="CERTIFICATE_VERIFY_FAILED"):
        reply(f"https://localhost:{port}/v1")


def test_a_certificate_for_another_name_is_refused(port, trusted):
    with pytest.raises(hornbook.RunError, match="mismatch"):
        reply(f"https://127.0.0.1:{port}/v1")


def test_a_secure_call_goes_through_a_proxys_tunnel(endpoint, port, trusted, monkeypatch):  # noqa: F811
    asked = []

    async def copy(reader, writer):
        while block := await reader.read(65536):
            writer.write(block)
        writer.close()

    async def tunnel(reader, writer):
        asked.append(await reader.readuntil(b"\r\n\r\n"))
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", port)
        writer.write(b"HTTP/1.1 200 OK\r\n\r\n")
        await asyncio.gather(copy(reader, far_writer), copy(far_reader, writer))

    proxy = endpoint.run(asyncio.start_server(tunnel, "127.0.0.1", 0))
    monkeypatch.setenv(
        "https_proxy", f"http://ana:pw@127.0.0.1:{proxy.sockets[0].getsockname()[1]}"
    )
    monkeypatch.setenv("no_proxy", "other.invalid")

    assert [reply(f"https://localhost:{port}/v1") for _ in range(2)] == ["Hi", "Hi"]
    assert len(asked) == 1
    assert b"Proxy-Authorization: Basic YW5hOnB3" in asked[0]
    endpoint.loop.call_soon_threadsafe(proxy.close)
