"""What a broker refuses is named, and is never taken for a connection."""

import asyncio
from contextlib import suppress

import pytest

from tests.server.hosting.rig import RANDOM_BOT, Mosquitto, until
from turnwire.clients import Client
from turnwire.clients.tournament.running.broker_feed import publish_feed
from turnwire.protocol import mqtt
from turnwire.protocol.errors import TurnwireError

CONNECT, PUBLISH, SUBSCRIBE = 1, 3, 8


class OldBroker:
    """Speaks MQTT 3.1.1 alone, passes nothing on, and refuses to subscribe to `forbidden`."""

    def __init__(self):
        self.forbidden = None
        self.published = []
        self.writers = []

    def hang_up(self):
        for writer in self.writers:
            writer.close()

    async def serve(self, reader, writer):
        self.writers.append(writer)
        with suppress(asyncio.IncompleteReadError, ConnectionError):
            while True:
                [head] = await reader.readexactly(1)
                length, shift, byte = 0, 0, 128
                while byte & 128:
                    [byte] = await reader.readexactly(1)
                    length, shift = length | (byte & 127) << shift, shift + 7
                writer.write(self._answer(head, await reader.readexactly(length)))
        writer.close()

    def _answer(self, head, body):
        if head >> 4 == CONNECT:
            return bytes([0x20, 2, 0, body[6] != 4])
        if head >> 4 == PUBLISH:
            topic, rest = _string(body)
            self.published.append(topic)
            return b"\x40\x02" + rest[:2] if head & 6 else b""
        if head >> 4 == SUBSCRIBE:
            codes, rest = [], body[2:]
            while rest:
                topic, rest = _string(rest)
                codes.append(0x80 if topic.split("/")[1] == self.forbidden else 0)
                rest = rest[1:]
            return bytes([0x90, 2 + len(codes), *body[:2], *codes])
        return b""


def _string(data):
    end = 2 + int.from_bytes(data[:2])
    return data[2:end].decode(), data[end:]


@pytest.fixture
async def old():
    broker = OldBroker()
    async with await asyncio.start_server(broker.serve, "127.0.0.1", 0) as server:
        broker.url = f"mqtt://127.0.0.1:{server.sockets[0].getsockname()[1]}"
        broker.table = f'[mqtt]\nbroker = "{broker.url}"\n'
        yield broker
        broker.hang_up()


@pytest.mark.parametrize(("forbidden", "granted"), [("request", "hosts"), ("hosts", "request")])
async def test_a_host_whose_subscription_is_refused_does_not_start(old, hosted, forbidden, granted):
    old.forbidden = forbidden
    with pytest.raises(TurnwireError, match=f"subscription to turnwire/{forbidden}/") as refusal:
        await hosted(RANDOM_BOT + old.table, tcp=False)
    assert f"turnwire/{granted}" not in refusal.value.message
    assert old.published == []


async def test_a_host_that_is_refused_later_warns_and_recovers(old, hosted, caplog):
    broker = (await hosted(RANDOM_BOT + old.table, tcp=False)).host._broker
    old.forbidden = "request"
    old.hang_up()
    [warning] = await until(lambda: [r for r in caplog.records if r.levelname == "WARNING"])
    assert "refused the subscription to turnwire/request/" in warning.cause
    assert not broker.connected
    old.forbidden = None
    await until(lambda: broker.connected)


@pytest.mark.parametrize("forbidden", ["hosts", "reply"])
async def test_an_engine_names_the_refused_subscription(old, forbidden):
    old.forbidden = forbidden
    with pytest.raises(TurnwireError, match=f"refused the subscription to turnwire/{forbidden}/"):
        await Client.connect(f"{old.url}/dice")


async def test_an_engine_that_is_refused_in_a_game_says_so(old, hosted, broker, monkeypatch):
    host = await hosted(RANDOM_BOT + broker.table, tcp=False)
    monkeypatch.setattr("turnwire.engine.players.remote.mqtt._KEEPALIVE_SECONDS", 0.05)
    monkeypatch.setattr("turnwire.engine.players.remote.mqtt.ABSENCE", 1000)
    client = await host.client("/dice")
    broker.stop()
    old.forbidden = "reply"
    async with await asyncio.start_server(old.serve, "127.0.0.1", broker.port):
        await until(lambda: sum(writer.is_closing() for writer in old.writers) > 1)
        monkeypatch.setattr(mqtt, "SILENCE", 0)
        with pytest.raises(TurnwireError, match="refused the subscription to turnwire/reply/"):
            await client.legal()
        old.hang_up()


async def test_a_feed_names_each_refused_topic_once(tmp_path, caplog):
    (tmp_path / "acl").write_text("topic write turnwire/feed/cup/plan\n")
    with Mosquitto(tmp_path, f"allow_anonymous true\nacl_file {tmp_path / 'acl'}") as broker:
        async with publish_feed(f"{broker.url}/cup") as publish:
            for event in ("result", "plan", "result"):
                publish({"event": event})
    [said] = [record.message for record in caplog.records if record.levelname == "WARNING"]
    assert "refused the feed's message to turnwire/feed/cup/result (not authorized)" in said


async def test_a_feed_works_with_a_broker_that_lacks_mqtt_5(old):
    async with publish_feed(f"{old.url}/cup") as publish:
        publish({"event": "plan"})
    assert old.published == ["turnwire/feed/cup/plan"]
