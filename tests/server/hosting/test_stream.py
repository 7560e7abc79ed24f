"""The numbered stream, under every mischief that a broker can do."""

from hypothesis import given
from hypothesis import strategies as st

from turnwire.protocol import mqtt


class Peer:
    def __init__(self):
        self.posted, self.got = [], []
        self.stream = mqtt.Stream(lambda *message: self.posted.append(message))

    def take(self, message):
        if (data := self.stream.receive(*message)) is not None:
            self.got.append(data)


@given(st.lists(st.integers(1, 40_000), max_size=40), st.randoms(use_true_random=False))
def test_loss_repetition_and_disorder_change_nothing(sizes, random):
    writer, reader = Peer(), Peer()
    pieces = [bytes([index]) * size for index, size in enumerate(sizes)]
    for piece in pieces:
        writer.stream.write(piece)
        for source, sink in ((writer, reader), (reader, writer)):
            for message in random.choices(source.posted[-6:], k=3) if source.posted else ():
                sink.take(message)
    writer.stream.end()
    writer.posted.clear()
    reader.stream.ask_again()
    writer.take(reader.posted[-1])
    for message in writer.posted:
        reader.take(message)
    assert b"".join(reader.got) == b"".join(pieces)
    assert reader.got.index(b"") == len(reader.got) - 1


def test_a_writer_waits_for_acknowledgements():
    writer = Peer()
    for _ in range(mqtt.WINDOW + 5):
        writer.stream.write(b"x")
    assert len(writer.posted) == mqtt.WINDOW and writer.stream.full
    writer.take(("ack", b"16"))
    assert writer.posted[-1] == (str(mqtt.WINDOW + 5), b"x") and not writer.stream.full


@given(st.sampled_from(["ack", "again", "1", "0", "9" * 5000]) | st.text(), st.binary())
def test_nonsense_is_ignored(mark, payload):
    peer = Peer()
    peer.stream.write(b"x")
    peer.take((mark, payload))
    assert peer.got == ([payload] if mark.strip().lstrip("0") == "1" else [])
    assert mqtt.read_presence(payload) is None
    assert mqtt.Topics().read_session(f"turnwire/request/a/b//d/{mark}") is None


def test_presence_of_version_1_is_read_and_later_keys_ignored():
    payload = b'{"version": 1, "bots": ["go"], "sessions": 2, "later": 0}'
    assert mqtt.read_presence(payload) == (["go"], 2)
    assert mqtt.read_presence(payload.replace(b"1", b"2")) is None
