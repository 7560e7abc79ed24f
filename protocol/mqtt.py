"""The topics of sessions over MQTT, and a numbered stream that survives loss and duplicates."""

import json
import re
from collections import deque
from collections.abc import Callable, Sequence
from typing import NamedTuple

from turnwire.protocol.errors import Code, TurnwireError, shown

VERSION = 1
PREFIX = "turnwire"
ANONYMOUS = "anonymous"
"""The user name of a client or host that has none."""
REQUEST, REPLY = "request", "reply"
ACK, AGAIN, RESET = "ack", "again", "reset"

SILENCE = 60.0
"""Either end gives up a session after hearing nothing for this many seconds."""
WINDOW = 256
"""The most messages that an end may have sent without an acknowledgement."""
CHUNK = 1 << 14
"""The most bytes that we put in one message."""

_ACK_EVERY = 16
_PUBLISH = 0x30
_FULL_BYTES = 1 << 18
_LEVEL = re.compile(r"[^/+#$\s][^/+#\s]{0,127}")
_NUMBER = re.compile(rb"[0-9]{1,18}")


def level(name: str, what: str) -> str:
    """Returns the name if it is valid as one level of a topic, with no wildcard. Raises if not."""
    if not (_LEVEL.fullmatch(name) and name.isprintable()):
        rule = "1 to 128 characters without spaces, /, + or #, and not begin with $"
        raise TurnwireError(Code.BAD_ARGUMENT, f"{what} must be {rule}: {shown(name)}")
    return name


class End(NamedTuple):
    """One end of a session. `id` names a host's run, or a client's session."""

    user: str
    id: str


class Presence(NamedTuple):
    """What a host publishes about itself: its bots, and how many sessions it has."""

    bots: Sequence[str]
    sessions: int

    def encode(self) -> bytes:
        return json.dumps({"version": VERSION, **self._asdict()}).encode()


def read_presence(payload: bytes) -> Presence | None:
    """Parses a presence. Returns None if the host has gone, or speaks another version."""
    try:
        fields = json.loads(payload)
    except (ValueError, RecursionError):
        return None
    match fields:
        case {"version": version, "bots": list(bots), "sessions": int(count)} if version == VERSION:
            return Presence(bots, count)
    return None


class Topics:
    """Builds the topics under one prefix, and parses those that our subscriptions match."""

    def __init__(self, prefix: str = PREFIX) -> None:
        self._levels = [level(part, "each part of the prefix") for part in prefix.split("/")]

    def presence(self, host: Sequence[str] = "++") -> str:
        return self._join("hosts", *host)

    def session(self, direction: str, host: Sequence[str], client: Sequence[str], mark: str) -> str:
        return self._join(direction, *host, *client, mark)

    def feed(self, name: str, event: str) -> str:
        return self._join("feed", name, event)

    def read_presence(self, topic: str) -> End | None:
        match topic.split("/")[len(self._levels) :]:
            case ["hosts", user, run] if _are_levels(user, run):
                return End(user, run)
        return None

    def read_session(self, topic: str) -> tuple[End, End, str] | None:
        """Returns a topic's host, client and mark, which is a number, `ack`, `again` or `reset`."""
        match topic.split("/")[len(self._levels) :]:
            case [_, owner, run, user, session, mark] if _are_levels(owner, run, user, session):
                return End(owner, run), End(user, session), mark
        return None

    def _join(self, *levels: str) -> str:
        return "/".join([*self._levels, *levels])


def _are_levels(*names: str) -> bool:
    return all(map(_LEVEL.fullmatch, names))


def publish_packet(topic: str, payload: bytes, *, retain: bool, is_mqtt_5: bool) -> bytes:
    """Returns a PUBLISH packet of QoS 0, as section 3.3 of MQTT 3.1.1 and of MQTT 5 lays it out."""
    name = topic.encode()
    body = b"".join((len(name).to_bytes(2), name, b"\0" if is_mqtt_5 else b"", payload))
    head, size = [_PUBLISH | retain], len(body)
    while size > 0x7F:
        head.append(size & 0x7F | 0x80)
        size >>= 7
    return bytes([*head, size]) + body


def read_number(word: bytes) -> int | None:
    return int(word) if _NUMBER.fullmatch(word.strip()) else None


class Stream:
    """One end of a session. It delivers each message once and in order, whatever the broker does.

    It sends by calling `publish(mark, payload)`. An empty message ends the sender's direction.
    """

    def __init__(self, publish: Callable[[str, bytes], None]) -> None:
        self.taken = 0
        """The number of the last message that was accepted."""
        self._publish = publish
        self._paused = False
        self._has_asked_again = False
        self._acknowledged = 0
        self._in_flight: deque[bytes] = deque()
        self._unsent: deque[bytes] = deque()
        self._buffered_bytes = 0
        self._unacknowledged_input = 0

    @property
    def full(self) -> bool:
        """Whether the writer should wait for the other end to catch up."""
        return bool(self._unsent) or self._buffered_bytes >= _FULL_BYTES

    @property
    def delivered(self) -> bool:
        return not self._in_flight

    def write(self, data: bytes) -> None:
        self._buffered_bytes += len(data)
        for start in range(0, len(data), CHUNK):
            self._unsent.append(data[start : start + CHUNK])
        self._flush()

    def end(self) -> None:
        self._unsent.append(b"")
        self._flush()

    def pause(self) -> None:
        """Ignores incoming messages until `resume`, which asks the other end to repeat them."""
        self._paused = True

    def resume(self) -> None:
        self._paused = False
        self.ask_again()

    def ask_again(self) -> None:
        self._has_asked_again = True
        self._publish(AGAIN, b"%d" % self.taken)

    def send_again(self) -> None:
        for number, message in enumerate(self._in_flight, self._acknowledged + 1):
            self._publish(str(number), message)

    def acknowledge(self, number: int) -> None:
        """Notes that the other end has accepted every message up to this number."""
        while self._acknowledged < number and self._in_flight:
            self._buffered_bytes -= len(self._in_flight.popleft())
            self._acknowledged += 1

    def receive(self, mark: str, payload: bytes) -> bytes | None:
        """Handles one message. Returns its payload if it is the next in order, and else None."""
        if mark in (ACK, AGAIN):
            number = read_number(payload)
            if number is not None and number >= self._acknowledged:
                self.acknowledge(number)
                if mark == AGAIN:
                    self.send_again()
                self._flush()
        elif (number := read_number(mark.encode())) is not None and not self._paused:
            if number == self.taken + 1:
                self._take(payload)
                return payload
            if number > self.taken and not self._has_asked_again:
                self.ask_again()
        return None

    def _take(self, payload: bytes) -> None:
        self.taken += 1
        self._has_asked_again = False
        self._unacknowledged_input += len(payload)
        if self.taken % _ACK_EVERY == 0 or self._unacknowledged_input >= _FULL_BYTES // 4:
            self._unacknowledged_input = 0
            self._publish(ACK, b"%d" % self.taken)

    def _flush(self) -> None:
        while self._unsent and len(self._in_flight) < WINDOW:
            self._in_flight.append(message := self._unsent.popleft())
            self._publish(str(self._acknowledged + len(self._in_flight)), message)
