"""Starting a player's engine as its `--player` words ask: in a folder, say, or to ponder."""

import asyncio
import os
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from math import inf

from turnwire.clients.runners import WorkerContext
from turnwire.clients.tournament.fingerprints.players import PlayerFingerprinter
from turnwire.clients.tournament.plan import ENVIRONMENT, Player
from turnwire.engine.players.commits.build import Build
from turnwire.engine.players.commits.git_spec import BuildRecipe, GitSpec
from turnwire.engine.players.foreign.base import ForeignEngine
from turnwire.engine.players.foreign.process import CannotStart, Launch, Launched
from turnwire.engine.players.foreign.traffic import Transcript
from turnwire.engine.players.interface import Engine
from turnwire.engine.players.isolated import create_player
from turnwire.engine.players.spec import start_engine
from turnwire.engine.support.threads.background import run_in_thread
from turnwire.protocol.errors import Code, TurnwireError, shown
from turnwire.protocol.options import Option, Value, find_option


class Entrant:
    """Starts the engines of one player.

    A word that names one of the engine's own options only sets that option. There are two
    exceptions, which we also act on: `ponder`, and a word whose option is given as `option.WORD`
    too.
    """

    def __init__(self, player: Player, timeout: float, context: WorkerContext, salt: str) -> None:
        """`salt` goes into the digests of the player's secrets."""
        self.player = player
        self._timeout = timeout
        self._log, self._is_alone = context.log, context.concurrency == 1
        self.build: Build | None = None
        """This machine's build of a `git:` player, once `prepare` has returned."""
        self._building = asyncio.Lock()
        self._run_words = {k: v for k, v in player.words.items() if k not in BuildRecipe._fields}
        self._words = dict(self._run_words)
        """The words that we act on, as far as we know before the engine has listed its options."""
        self.fingerprinter = PlayerFingerprinter(player, salt, self._folder)
        player.learn_secrets()

    @property
    def restarts(self) -> bool:
        return self._is_set("restart") or bool(self.player.submission)

    async def prepare(self) -> None:
        """Builds a `git:` player, however long that takes. Call it before any clock runs."""
        if not self.player.commit:
            return
        async with self._building:
            if not self.build:
                self.build = await run_in_thread(partial(build_of, self.player), "a build", inf)

    async def open(self) -> Engine:
        await self.prepare()
        return await self.fingerprinter.start(self._open_in_time)

    def is_to_blame_for(self, error: TurnwireError) -> bool:
        """Tells whether a failure to start is the player's own, and so loses its game.

        The operator is to blame for a program that is missing, a server that is down, and a machine
        on which the player has never run.
        """
        if self.player.submission:  # It may answer with any code of error that it likes.
            return not isinstance(error, CannotStart)
        is_within_reach = not self.player.is_remote and error.code != Code.NOT_FOUND
        return is_within_reach and self.fingerprinter.has_started

    async def _open_in_time(self) -> Engine:
        try:
            async with asyncio.timeout(self._timeout):
                return await self._open()
        except TimeoutError:
            cause = f"it did not start within {self._timeout:g} s"
            raise self.named(TurnwireError(Code.ENGINE_TIMEOUT, cause)) from None
        except TurnwireError as error:
            raise self.named(error) from None

    def named(self, error: TurnwireError) -> TurnwireError:
        """Returns the same error, with the player's name in its message."""
        kind = CannotStart if isinstance(error, CannotStart) else TurnwireError
        return kind(error.code, self.player.blame(error.message))

    async def _open(self) -> Engine:
        engine, launch = create_player((self.build or self.player).spec), self._launch()
        if isinstance(engine, Launched):
            engine.launch = launch
        try:
            await start_engine(engine, {})
        except TurnwireError:
            self._require_folder()
            raise
        own = self._own_options(engine)
        self._words = {k: v for k, v in self._words.items() if k not in own or k == "ponder"}
        if isinstance(engine, Launched) and self._launch()[:2] != launch[:2]:
            await engine.close()
            return await self._open()
        await start_engine(engine, {**self.player.options, **own})
        try:
            self._check_words(engine, "ponder" in own)
        except TurnwireError:
            await engine.close()
            raise
        return engine

    def _launch(self) -> Launch:
        transcript = Transcript(self.player.name, self._log)
        environment, sandbox = _environment(self._words), self.player.sandbox
        return Launch(self._folder(), environment, transcript, sandbox, may_block=self._is_alone)

    def _folder(self) -> str | None:
        usual = self.build.folder if self.build else ""
        folder = os.path.expanduser(str(self._words.get("dir", usual)))
        return folder if os.path.isdir(folder) else None

    def _own_options(self, engine: Engine) -> dict[str, Value]:
        own, given = {}, {name.lower() for name in self.player.options}
        for word, value in self._run_words.items():
            with suppress(TurnwireError):
                if find_option(engine.options, word).name.lower() not in given:
                    own[word] = value
        return own

    def _check_words(self, engine: Engine, ponders_by_itself: bool) -> None:
        if self.player.sandbox and self._is_set("ponder"):
            message = "a confined program cannot ponder, since it is paused on its opponent's time"
            raise TurnwireError(Code.UNSUPPORTED, message)
        if isinstance(engine, ForeignEngine) and engine.can_ponder:
            engine.ponders = self._is_set("ponder")
        elif not ponders_by_itself and self._is_set("ponder"):
            message = "only uci:, usi:, ucci: and cecp: engines can ponder"
            raise TurnwireError(Code.UNSUPPORTED, message)
        self._is_set("restart")  # This refuses a value that is neither true nor false.
        self._require_folder()
        if not isinstance(engine, Launched) and any(self._launch()[:2]):
            raise TurnwireError(Code.UNSUPPORTED, "dir and env are for engines that are programs")

    def _require_folder(self) -> None:
        if "dir" in self._words and not self._folder():
            cause = f"dir: there is no folder {shown(self._words['dir'], 200)}"
            raise TurnwireError(Code.NOT_FOUND, cause)

    def _is_set(self, word: str) -> bool:
        return word in self._words and bool(Option(word, "bool").read(self._words[word]))


def build_of(player: Player, cores: int | None = None) -> Build:
    """Returns this machine's build of a `git:` player. It blocks while that is being made."""
    assert player.commit
    try:
        repository = GitSpec.read(player.spec).repository
        recipe = BuildRecipe.of(player.words)
        return Build(repository, player.commit, recipe, _environment(player.words), cores)
    except TurnwireError as error:
        raise TurnwireError(error.code, player.blame(error.message)) from None


def _environment(words: Mapping[str, Value]) -> dict[str, str]:
    return {
        word.removeprefix(ENVIRONMENT): str(value)
        for word, value in words.items()
        if word.startswith(ENVIRONMENT)
    }


def transcript_of(engine: Engine) -> Transcript | None:
    return engine.launch.transcript if isinstance(engine, Launched) else None
