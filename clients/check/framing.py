"""The checks of GTP's framing, which the native dialect shares."""

from abc import abstractmethod

from turnwire.clients.check.dialogue import NONSENSE, Dialogue
from turnwire.clients.check.verdict import Fail, Warn
from turnwire.protocol.errors import shown
from turnwire.protocol.native.text_client import Response, ResponseReader


class FramedDialogue(Dialogue):
    _stray_line: str | None = None
    _wording_fault: str | None = None

    @property
    @abstractmethod
    def safe_command(self) -> str:
        """A command that every engine must accept at any time."""

    async def response(self, to: str, seconds: float | None = None) -> Response:
        reader, responses = ResponseReader(), []

        def completes(line: str) -> bool:
            if response := reader.feed(line):
                responses.append(response)
            elif line.strip() and not reader.inside:
                self._stray_line = line
            return bool(responses)

        due = f"a response to `{shown(to)}` (= or ?, closed by an empty line)"
        await self.wire.until(completes, due, seconds)
        return responses[0]

    async def exchange(self, command: str, seconds: float | None = None) -> Response:
        self.wire.send(command)
        return await self.response(command, seconds)

    async def ask(self, command: str, seconds: float | None = None) -> str:
        """Sends a command that must succeed, and returns the text of the response."""
        return success(command, await self.exchange(command, seconds))

    async def refuses(self, command: str, text: str | None = None) -> None:
        response = await self.exchange(command)
        if response.ok:
            raise Fail(f"`? {text or 'and an error'}` was due to `{shown(command)}`, not success")
        if text and response.text.strip() != text:
            self._wording_fault = f"`? {text}` is GTP's wording, not `? {shown(response.text)}`"

    def warn_of_wording(self) -> None:
        if self._wording_fault:
            raise Warn(self._wording_fault)

    async def sync(self) -> None:
        await self.ask(self.safe_command)

    async def framing(self) -> None:
        """Echoes ids, answers in order, skips comments and blank lines, and prints nothing else."""
        word = self.safe_command
        self.wire.send(f"7 {word}", "# a comment", "", f"8 {NONSENSE}", f"0\t{word} # why\r", word)
        for number, is_ok in ((7, True), (8, False), (0, True), (None, True)):
            response = await self.response("each of four commands")
            if (response.id, response.ok) != (number, is_ok):
                due, came = (_head(*pair) for pair in ((number, is_ok), response[:2]))
                raise Fail(f"a response that begins `{due}` was due, not `{came}`")
        await self.tell_game()
        await self.ask_move()
        if self._stray_line:
            raise Fail(f"`{shown(self._stray_line)}` is outside any response; write it to stderr")

    async def bad_input(self) -> None:
        """Refuses unknown commands and bad arguments, and plays on."""
        await self.refuses(NONSENSE, "unknown command")
        await self.tell_game()
        for command in (f"{NONSENSE} caf\udce9 {'x' * 200}", "play", "play b Z99", "genmove pink"):
            await self.refuses(command)
        await self.ask_move()
        self.warn_of_wording()

    async def quit(self) -> None:
        """Answers quit, then exits."""
        await self.ask("quit")
        await self.require_exit()


def success(command: str, response: Response) -> str:
    if not response.ok:
        raise Fail(f"success was due to `{shown(command)}`, not `? {shown(response.text)}`")
    return response.text.strip()


def _head(number: int | None, is_ok: bool) -> str:
    return f"{'=' if is_ok else '?'}{'' if number is None else number}"
