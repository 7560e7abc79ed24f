"""Sessions, presence and the feed, through a real mosquitto."""

import asyncio
import json
import re
import subprocess
import time
from contextlib import asynccontextmanager
from types import SimpleNamespace

import aiomqtt
import msgpack
import pytest

from tests.server.hosting.rig import DEADLINE, RANDOM_BOT, Mosquitto, bot, daemon, searching, until
from tests.support import ROOT, TURNWIRE, program
from turnwire.clients import Client
from turnwire.clients.tournament.running.broker_feed import publish_feed
from turnwire.engine.players.remote import mqtt as remote
from turnwire.engine.support.address import Address
from turnwire.engine.support.broker import Broker, Message
from turnwire.protocol import mqtt
from turnwire.protocol.errors import TurnwireError


@pytest.fixture(autouse=True)
def patient_clients(monkeypatch):
    monkeypatch.setattr(remote, "SEARCH_SECONDS", DEADLINE)


class Stranger:
    """A client that uses none of our code."""

    def __init__(self, client):
        self.client = client

    async def next(self):
        message = await asyncio.wait_for(anext(self.client.messages), DEADLINE)
        return message.topic.value, message.payload

    async def find_host(self, user="anonymous"):
        await self.client.subscribe("turnwire/hosts/+/+")
        topic, payload = await self.next()
        await self.client.unsubscribe("turnwire/hosts/+/+")
        self.route = f"{topic.removeprefix('turnwire/hosts/')}/{user}/s1"
        await self.client.subscribe(f"turnwire/reply/{self.route}/+")
        return json.loads(payload)

    async def send(self, mark, payload):
        await self.client.publish(f"turnwire/request/{self.route}/{mark}", payload, qos=1)

    async def ask(self, mark, payload):
        await self.send(mark, payload)
        return await self.reply()

    async def reply(self):
        topic, payload = await self.next()
        if topic.startswith("turnwire/hosts/"):
            return await self.reply()
        return topic.rpartition("/")[2], payload


@asynccontextmanager
async def stranger(broker, **how):
    async with aiomqtt.Client("127.0.0.1", broker.port, **how) as client:
        yield Stranger(client)


async def test_a_repeated_delivery_never_plays_twice(hosted, broker):
    await hosted(RANDOM_BOT + broker.table, tcp=False)
    async with stranger(broker) as peer:
        assert await peer.find_host() == {"version": 1, "bots": ["dice"], "sessions": 0}
        first = await peer.ask(1, "genmove\n")
        await peer.send(1, "genmove\n")
        mark, history = await peer.ask(2, "history\n")
        assert (mark, history) == ("2", b"= player=white move=" + first[1][2:])
        assert await peer.ask(4, "genmove\n") == ("again", b"2")
        assert await peer.ask("again", "1") == ("2", history)
        assert await peer.reply() == ("again", b"2")
        assert await peer.ask(3, b"") == ("3", b"")
        await peer.send("ack", "3")
        assert await peer.ask(1, "genmove\n") == ("reset", b"there is no such session")


async def test_msgpack_and_the_token_work_as_on_tcp(hosted, broker, monkeypatch):
    monkeypatch.setenv("TURNWIRE_TOKEN", "sesame")
    host = await hosted(RANDOM_BOT + broker.table, tcp=False)
    async with stranger(broker) as peer:
        await peer.find_host()
        calls = [("perft", [1]), ("auth", ["sesame"]), ("perft", [1])]
        replies = [await peer.ask(n, msgpack.packb([0, n, *c])) for n, c in enumerate(calls, 1)]
        assert msgpack.unpackb(replies[0][1])[2][0] == "unauthorized"
        assert msgpack.unpackb(replies[2][1]) == [1, 3, None, 20]
    with pytest.raises(TurnwireError, match="the token is wrong"):
        await host.client("/dice", token="guess")


async def test_much_output_and_input_pass_under_back_pressure(hosted, broker):
    host = await hosted(RANDOM_BOT + broker.table, tcp=False)
    client = await host.client("/dice")
    calls = (client.call("hello", padding="x" * 2000) for _ in range(600))
    tables = (client.call("commands") for _ in range(100))
    replies = await asyncio.gather(*tables, *calls)
    assert replies[0] == replies[99] and replies[-1]["name"] == "Turnwire"


@pytest.mark.parametrize("gently", [False, True])
async def test_a_game_carries_on_across_a_broker_restart(hosted, broker, held, gently):
    host = await hosted(bot("slow", held.spec) + broker.table, tcp=False)
    client = await host.client("/slow")
    await client.play("e2e4")
    answered_meanwhile = asyncio.create_task(client.genmove(time=600))
    await until(lambda: held.asked() and searching())
    broker.stop(gently)
    asked_meanwhile = asyncio.create_task(client.genmove(time=600))
    await until(lambda: not host.host._mqtt._broker.connected)
    held.allow(2)
    await until(lambda: not searching())
    assert held.asked() == 1 and not answered_meanwhile.done()
    broker.start()
    moves = ["e2e4", await answered_meanwhile, await asked_meanwhile]
    assert [ply["move"] for ply in await client.call("history")] == moves


async def test_a_host_waits_for_its_broker(hosted, broker):
    broker.stop()
    host = await hosted(RANDOM_BOT + broker.table, tcp=False)
    with pytest.raises(TurnwireError, match="cannot connect to the broker"):
        await host.client("/dice")
    broker.start()
    assert await (await host.client("/dice")).perft(1) == 20


async def test_a_killed_host_leaves_by_its_will(broker, tmp_path, monkeypatch):
    monkeypatch.setattr(remote, "ABSENCE", 0.1)
    monkeypatch.setattr(remote, "_KEEPALIVE_SECONDS", 0.1)
    with daemon(tmp_path / "bots.toml", RANDOM_BOT + broker.table) as host:
        async with await Client.connect(f"{broker.url}/dice") as client:
            host.process.kill()
            host.process.wait()
            with pytest.raises(TurnwireError, match="has gone from the broker"):
                await client.legal()
    monkeypatch.setattr(remote, "SEARCH_SECONDS", 0.5)
    with pytest.raises(TurnwireError, match="no host offers dice; bots: none"):
        await Client.connect(f"{broker.url}/dice")


async def test_a_silent_client_is_given_up(hosted, broker, monkeypatch):
    monkeypatch.setattr("turnwire.server.transports.mqtt._SWEEP_SECONDS", 0.1)
    host = await hosted(RANDOM_BOT + broker.table, tcp=False)
    async with stranger(broker) as peer:
        await peer.find_host()
        await peer.ask(1, "name\n")
        assert host.host._admission.connections
        later = SimpleNamespace(monotonic=lambda: time.monotonic() + mqtt.SILENCE)
        monkeypatch.setattr("turnwire.server.transports.mqtt.time", later)
        assert await peer.reply() == ("reset", b"silent for 60 s")
    assert not host.host._admission.connections


async def test_hosts_behind_one_broker_share_the_clients(hosted, broker, monkeypatch):
    monkeypatch.setattr(remote, "_PROBE_SECONDS", 0.1)  # The dead host is waited for so long.
    hosts = [await hosted(RANDOM_BOT + broker.table, tcp=False) for _ in range(2)]
    async with stranger(broker) as peer:
        stale = mqtt.Presence(["dice"], -1).encode()
        await peer.client.publish("turnwire/hosts/dead/1", stale, qos=1, retain=True)
        await hosts[0].client("/dice")
        await peer.client.publish("turnwire/hosts/dead/1", b"", qos=1, retain=True)
        monkeypatch.setattr(remote, "_PROBE_SECONDS", DEADLINE)
        await peer.client.subscribe("turnwire/hosts/+/+")
        advertised = {}
        for clients in (1, 2, 3):
            while len(advertised) < 2 or sum(advertised.values()) < clients:
                topic, payload = await peer.next()
                advertised[topic] = json.loads(payload)["sessions"]
            await hosts[0].client("/dice")
    assert [len(running.host._admission.connections) for running in hosts] == [2, 2]


def test_connect_gives_a_chess_gui_the_bot(broker, tmp_path):
    with daemon(tmp_path / "bots.toml", RANDOM_BOT + broker.table):
        script = "uci\nposition startpos moves e2e4\ngo movetime 100\n"
        command = [TURNWIRE, "connect", f"{broker.url}/dice"]
        done = subprocess.run(command, input=script, capture_output=True, text=True)
    assert re.search(r"^bestmove [a-h][78]", done.stdout, re.M), done


@pytest.fixture
def strict_broker(tmp_path, certificates):
    """With TLS, passwords, and the access list that the manual gives."""
    manual = (ROOT / "docs/mqtt.md").read_text()
    (tmp_path / "acl").write_text(re.search(r"```text\n(# access list.*?)```", manual, re.S)[1])
    (tmp_path / "users").touch()
    for user in ("rack1", "alice", "bob"):
        passwd = program("mosquitto_passwd", "mosquitto")
        subprocess.run([passwd, "-b", tmp_path / "users", user, f"{user}-pw"], check=True)
        (tmp_path / user).write_text(f"{user}-pw\n")
    certificate, key = certificates[0]
    files = {"certfile": certificate, "keyfile": key}
    files |= {"password_file": tmp_path / "users", "acl_file": tmp_path / "acl"}
    with Mosquitto(tmp_path, "\n".join(f"{k} {path}" for k, path in files.items())) as broker:
        yield broker


async def test_the_access_list_keeps_clients_apart(hosted, strict_broker, certificates, tmp_path):
    url, authority = strict_broker.url.replace("mqtt:", "mqtts:"), certificates[0][0]
    table = f"[mqtt]\nbroker = '{url}'\nca-file = '{authority}'\nuser = 'rack1'\n"
    with pytest.raises(TurnwireError, match="authorized"):
        await hosted(f"{RANDOM_BOT}{table}password-file = 'bob'", tcp=False)
    host = await hosted(f"{RANDOM_BOT}{table}password-file = 'rack1'", tcp=False)
    tls = aiomqtt.TLSParameters(ca_certs=str(authority))
    async with stranger(strict_broker, username="bob", password="bob-pw", tls_params=tls) as bob:
        await bob.find_host("bob")
        await bob.client.subscribe("#")
        query = f"?ca-file={authority}&user=alice&password-file={tmp_path / 'alice'}"
        alice = await host.client(f"/dice{query}")
        await alice.play("e2e4")
        [session] = host.host._mqtt._sessions
        own, bob.route = bob.route, bob.route.replace("bob/s1", "/".join(session))
        await bob.send("reset", b"")
        await bob.client.publish("turnwire/hosts/bob/1", mqtt.Presence(["dice"], 0).encode(), 1)
        bob.route = own
        await bob.send(1, "name\n")
        seen = [await bob.next()]
        while seen[-1][1] != b"= Turnwire\n\n":
            seen.append(await bob.next())
    assert all(topic.startswith("turnwire/hosts/rack1/") for topic, _ in seen[:-1])
    assert await alice.turn() == "black"


async def deliver(broker, publish, event):
    """Publishes an event of the feed, and waits until the broker has passed it on."""
    async with stranger(broker) as peer:
        await peer.client.subscribe("turnwire/feed/cup/+")
        publish(event)
        assert json.loads((await peer.next())[1]) == event


async def test_the_feed_outlives_a_restart_and_is_flushed(broker, caplog, monkeypatch):
    monkeypatch.setattr("turnwire.clients.tournament.running.broker_feed._FLUSH_SECONDS", DEADLINE)
    async with publish_feed(f"{broker.url}/cup") as publish:
        await deliver(broker, publish, {"event": "plan", "games": 2})
        broker.stop()
        publish({"event": "move", "game": 1})
        publish({"event": "standings", "played": 2})
        await until(lambda: any("lost" in message for message in caplog.messages))
        broker.start()
    async with stranger(broker) as peer:
        await peer.client.subscribe("turnwire/feed/cup/+")
        retained = dict([await peer.next(), await peer.next()])
    assert json.loads(retained["turnwire/feed/cup/plan"]) == {"event": "plan", "games": 2}
    assert json.loads(retained["turnwire/feed/cup/standings"])["played"] == 2


async def test_a_broker_that_dies_under_a_write_costs_one_sentence(broker, caplog):
    async with publish_feed(f"{broker.url}/cup") as publish:
        await deliver(broker, publish, {"event": "move", "game": 1})
        broker.stop()
        publish({"event": "move", "game": 1})
        await until(lambda: any("lost" in message for message in caplog.messages))
    said = [record.message for record in caplog.records if record.levelname != "INFO"]
    assert said == [f"the feed has lost its broker {broker.url}, and the games go on"]


@pytest.mark.parametrize("path", ["/a%2Fb", "/+", "/%23", "", "/cup?user=a/b", "/cup?prefix=a/%23"])
async def test_names_cannot_break_out_of_a_topic(broker, path):
    with pytest.raises(TurnwireError, match="must be 1 to 128 characters"):
        async with publish_feed(broker.url + path):
            pass


async def test_a_host_that_may_not_be_one_says_so(hosted, tmp_path, caplog, monkeypatch):
    monkeypatch.setattr("turnwire.server.transports.mqtt._ECHO_SECONDS", 0.2)
    (tmp_path / "acl").write_text("topic read #\n")
    with Mosquitto(tmp_path, f"allow_anonymous true\nacl_file {tmp_path / 'acl'}") as broker:
        await hosted(RANDOM_BOT + broker.table, tcp=False)
        await until(lambda: "presence unseen" in caplog.messages)


@pytest.mark.parametrize("try_mqtt_5", [False, True])
async def test_messages_that_are_sent_together_arrive_whole_and_in_order(broker, try_mqtt_5):
    sizes = [0, *range(120, 126), *range(16_376, 16_382), 300_000, 1]  # The length's bytes change.
    sent = [Message("é", bytes(size), qos=int(size == 16_376)) for size in sizes]
    ours, received = Broker(Address.read(broker.url), try_mqtt_5=try_mqtt_5), []
    ours.on_message = received.append
    ours.start(["é"])
    await ours.first_attempt()
    for message in sent:
        ours.publish(message)
    await until(lambda: len(received) == len(sent))
    await ours.close()
    assert [message[:2] for message in received] == [message[:2] for message in sent]
