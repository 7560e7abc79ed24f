"""Bare clients, which share no code with the server."""

import socket

import msgpack


class TextPeer:
    def __init__(self, port):
        self.socket = socket.create_connection(("127.0.0.1", port), timeout=60)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.file = self.socket.makefile("rb")

    def send(self, text):
        self.socket.sendall(text.encode() if isinstance(text, str) else text)

    def line(self):
        return self.file.readline().decode()

    def reply(self):
        lines = []
        while (line := self.line()) != "\n":
            assert line, "the server closed the connection"
            lines.append(line)
        return "".join(lines).rstrip("\n")

    def ask(self, command):
        self.send(command + "\n")
        return self.reply()

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.file.close()
        self.socket.close()


class RpcPeer(TextPeer):
    def __init__(self, port):
        super().__init__(port)
        self.unpacker = msgpack.Unpacker()

    def message(self):
        while (message := next(self.unpacker, None)) is None:
            data = self.file.read1()
            assert data, "the server closed the connection"
            self.unpacker.feed(data)
        return message

    def call(self, method, *params):
        self.send(msgpack.packb([0, 1, method, list(params)]))
        kind, number, error, result = self.message()
        assert (kind, number, error) == (1, 1, None)
        return result
