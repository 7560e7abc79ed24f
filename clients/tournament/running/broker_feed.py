"""Publishes a tournament's live feed to an MQTT broker."""

import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from turnwire.clients.tournament.feed import MOVES, FeedEvent, Listener, lines_of
from turnwire.engine.support.address import Address
from turnwire.engine.support.broker import Broker, Message
from turnwire.protocol import mqtt
from turnwire.protocol.errors import Code, TurnwireError

_RETAINED = ("plan", "standings")
_FLUSH_SECONDS = 5.0

_log = logging.getLogger(__name__)


@asynccontextmanager
async def publish_feed(spec: str) -> AsyncIterator[Listener]:
    """Yields a listener that publishes to `mqtt://HOST:PORT/NAME`, and never blocks.

    The broker must be reachable at the start. If it is lost later, moves are dropped, and other
    events wait until it is back.
    """
    address = Address.read(spec)
    if not address.scheme.startswith("mqtt"):
        raise TurnwireError(Code.BAD_ARGUMENT, "a feed's address is mqtt://HOST:PORT/NAME")
    name, broker = mqtt.level(address.bot, "the feed's name"), Broker(address, try_mqtt_5=True)
    refused: set[str] = set()
    retained: dict[str, Message] = {}

    def publish(event: FeedEvent) -> None:
        kind = "move" if event["event"] == MOVES else event["event"]
        topic = broker.topics.feed(name, kind)
        for payload in lines_of(event).splitlines():
            message = Message(topic, payload, qos=int(kind != "move"), retain=kind in _RETAINED)
            if message.retain:
                retained[kind] = message
            broker.publish(message)

    def on_change() -> None:
        if broker.connected:
            for message in retained.values():
                broker.publish(message)  # A restarted broker may have forgotten it.
        elif broker.failure:
            _log.warning("the feed has lost its broker %s, and the games go on", broker.name)

    def on_refusal(message: Message, reason: str) -> None:
        if message.topic not in refused:
            refused.add(message.topic)
            words = "the broker %s refused the feed's message to %s (%s), and the games go on"
            _log.warning(words, broker.name, message.topic, reason)

    broker.on_change, broker.on_refusal = on_change, on_refusal
    broker.start()
    try:
        await broker.first_attempt()
        yield publish
    finally:
        await broker.close(_FLUSH_SECONDS)
