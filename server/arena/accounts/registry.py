"""Who may come in, and as whom."""

import hashlib
import re
import secrets
import sqlite3
from collections.abc import Callable
from functools import partial
from typing import TypeVar
from weakref import WeakValueDictionary

from turnwire.engine.support.threads.background import run_in_thread
from turnwire.protocol.errors import Code, TurnwireError, shown
from turnwire.server.arena.accounts import passwords
from turnwire.server.arena.members import BOT, GUEST, PERSON, Member
from turnwire.server.arena.plan import ArenaPlan
from turnwire.server.arena.store import ratings
from turnwire.server.arena.store.arena_store import ArenaStore, Sql
from turnwire.server.hosting.fair_queue import FairQueue
from turnwire.server.hosting.rate_limit import RateLimit

T = TypeVar("T")

SHORTEST_PASSWORD, LONGEST_PASSWORD = 8, 1024
_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]{0,31}")
_RESERVED = ("guest-", "house-")
_GUEST_KEY = re.compile(r"guest\.[0-9a-f]{32}")
_KEYS_KEPT = 20


def check_name(name: str) -> None:
    if not _NAME.fullmatch(name):
        rule = (
            "up to 32 letters a to z, digits, dots, dashes and underscores, a letter or digit first"
        )
        raise TurnwireError(Code.BAD_ARGUMENT, f"a name is {rule}, not {shown(name)}")


class Accounts:
    def __init__(self, store: ArenaStore, plan: ArenaPlan) -> None:
        self._store, self._plan = store, plan
        self._members: WeakValueDictionary[str, Member] = WeakValueDictionary()
        limits = plan.limits
        self._logins = RateLimit("logins", limits.logins, 60, limits.per_address)
        self._guesses = RateLimit(
            "wrong passwords", limits.wrong_passwords, 600, limits.per_address
        )
        self._sign_ups = RateLimit("sign-ups", limits.sign_ups, 3600, 1)
        self._hashing = FairQueue("passwords", share=1)

    def member(self, key: str, name: str, kind: str) -> Member:
        """The one object for them, for as long as anything refers to it."""
        return self._members.setdefault(key, Member(key, name, kind))

    def find(self, name: str) -> Member | None:
        return self._members.get(name.lower()) if _NAME.fullmatch(name) else None

    async def load(self, name: str) -> Member:
        row = await self._store.read(find_player, name)
        assert row
        _require_unbanned(row)
        member = self.member(name.lower(), row["name"], row["kind"])
        member.finished = max(member.finished, row["games"])
        await self._recall(member)
        return member

    async def recall_ratings(self) -> None:
        """Read the ratings of every member again, since the file's have changed."""
        for member in [one for one in self._members.values() if one.kind != GUEST]:
            await self._recall(member)

    async def _recall(self, member: Member) -> None:
        """A game that ends during the reading has the last word."""
        before = dict(member.ratings)
        stored = await self._store.read(ratings.of_player, member.name)
        member.ratings = stored | dict(member.ratings.items() - before.items())

    async def log_in(
        self, name: str, password: str, address: str, *, new: bool = False, bot: bool = False
    ) -> tuple[Member, str]:
        """Who they are, and a key that stands for them from now on."""
        if not self._plan.db:
            raise TurnwireError(Code.UNSUPPORTED, "this server has no accounts; an arena has")
        check_name(name)
        self._store.require_room()
        self._logins.spend(address=address)
        row, kind = await self._store.read(find_player, name), BOT if bot else PERSON
        if row and new:
            raise _taken(name)
        if row:
            kept = await self._verify(row, password, address)
            if row["kind"] != kind:
                message = f"{row['name']} is a {row['kind']}'s account, not a {kind}'s"
                raise TurnwireError(Code.FORBIDDEN, message)
        elif new or bot:
            kept = await self._sign_up(name, password, kind, address)
        else:
            raise TurnwireError(Code.UNAUTHORIZED, f"nobody here is called {name}")
        self._logins.spend(account=name.lower())
        key = f"account.{secrets.token_hex(16)}"
        await self._store.write(_add_key, name, _digest(key), kept)
        return await self._admit(key), key

    async def resume(self, key: str | None) -> tuple[Member, str]:
        """A guest is nothing but a secret, and so is stored only with a game."""
        key = key or f"guest.{secrets.token_hex(16)}"
        digest = _digest(key)
        if _GUEST_KEY.fullmatch(key):
            return self.member(f"~{digest}", f"Guest-{digest[:4]}", GUEST), key
        return await self._admit(key), key

    async def log_out(self, key: str) -> None:
        self._store.require_room()
        if await self._store.read(_holder, digest := _digest(key)):
            await self._store.write(_drop_key, digest)

    async def check_new_password(
        self, member: Member, old: str, new: str, address: str
    ) -> tuple[str, str]:
        """The hashes of the old password and the new, for `change_password`."""
        if member.kind == GUEST:
            raise TurnwireError(Code.FORBIDDEN, "a guest has no password: log in first")
        _check_length(new, member.kind)
        self._store.require_room()
        self._logins.spend(account=member.key, address=address)
        kept = await self._verify(await self._store.read(require_player, member.name), old, address)
        return kept, await self._hash(partial(passwords.hashed, new), address)

    async def change_password(self, member: Member, key: str, old: str, new: str) -> None:
        """Withdraw every key but this one. When it returns, no other can still be let in."""
        await self._store.write(_change_password, member.name, _digest(key), old, new)
        await self._store.read(find_player, member.name)  # This waits behind any earlier `_admit`.

    async def _admit(self, key: str) -> Member:
        """The key is checked again last, since it may be withdrawn while its holder is loaded."""
        member = await self.load(await self._store.read(_require_holder, _digest(key)))
        await self._store.read(_require_holder, _digest(key))
        return member

    async def _verify(self, row: sqlite3.Row, password: str, address: str) -> str:
        """A guess is charged beforehand, so that many at once gain nothing.

        It counts against the name only at the guesser's address, so it locks no owner out.
        """
        kept: str = row["password"]
        whose = {"account": f"{row['name']} at {address}", "address": address}
        self._guesses.spend(**whose)
        matches = partial(passwords.matches, password, kept)
        if not (bool(kept) and await self._hash(matches, address)):
            message = f"the password is wrong, or the name {row['name']} is someone else's"
            raise TurnwireError(Code.UNAUTHORIZED, message)
        self._guesses.refund(**whose)
        return kept

    async def _sign_up(self, name: str, password: str, kind: str, address: str) -> str:
        if not (self._plan.sign_up and await self._store.read(_is_open)):
            raise TurnwireError(Code.FORBIDDEN, "sign-up is closed")
        if name.lower().startswith(_RESERVED):
            raise TurnwireError(Code.FORBIDDEN, f"no name may begin with {' or '.join(_RESERVED)}")
        _check_length(password, kind)
        self._sign_ups.spend(address=address)
        kept = await self._hash(partial(passwords.hashed, password), address)
        await self._store.write(add_player, name, kind, kept)
        return kept

    async def _hash(self, work: Callable[[], T], address: str) -> T:
        return await self._hashing.run(address, partial(run_in_thread, work, "scrypt"))


def find_player(sql: Sql, name: str) -> sqlite3.Row | None:
    row: sqlite3.Row | None = sql.execute("SELECT * FROM players WHERE name = ?", [name]).fetchone()
    return row


def require_player(sql: Sql, name: str) -> sqlite3.Row:
    if row := find_player(sql, name):
        return row
    raise TurnwireError(Code.NOT_FOUND, f"nobody here is called {shown(name)}")


def add_player(sql: Sql, name: str, kind: str, password: str | None) -> None:
    if find_player(sql, name):
        raise _taken(name)
    sql.execute(
        "INSERT INTO players (name, kind, password) VALUES (?, ?, ?)", [name, kind, password]
    )


def _check_length(password: str, kind: str) -> None:
    least = SHORTEST_PASSWORD if kind == PERSON else 1  # Go bots bring the ones that they have
    if not least <= len(password) <= LONGEST_PASSWORD:
        message = f"a password has from {least} to {LONGEST_PASSWORD} characters"
        raise TurnwireError(Code.BAD_ARGUMENT, message)


def _require_unbanned(player: sqlite3.Row) -> None:
    if player["banned"]:
        raise TurnwireError(Code.FORBIDDEN, f"{player['name']} is banned")


def _require_unchanged(sql: Sql, name: str, password: str) -> None:
    if require_player(sql, name)["password"] != password:
        raise TurnwireError(Code.UNAUTHORIZED, "the password has just been changed")


def _change_password(sql: Sql, name: str, digest: str, old: str, new: str) -> None:
    _require_unchanged(sql, name, old)
    sql.execute("UPDATE players SET password = ? WHERE name = ?", [new, name])
    sql.execute("DELETE FROM logins WHERE player = ? AND digest != ?", [name, digest])


def _add_key(sql: Sql, name: str, digest: str, password: str) -> None:
    _require_unchanged(sql, name, password)
    sql.execute("INSERT INTO logins VALUES (?, ?)", [digest, name])
    old = "SELECT rowid FROM logins WHERE player = ? ORDER BY rowid DESC LIMIT -1 OFFSET ?"
    sql.execute(f"DELETE FROM logins WHERE rowid IN ({old})", [name, _KEYS_KEPT])


def _drop_key(sql: Sql, digest: str) -> None:
    sql.execute("DELETE FROM logins WHERE digest = ?", [digest])


def _holder(sql: Sql, digest: str) -> str | None:
    row = sql.execute("SELECT player FROM logins WHERE digest = ?", [digest]).fetchone()
    return str(row[0]) if row else None


def _require_holder(sql: Sql, digest: str) -> str:
    if not (name := _holder(sql, digest)):
        raise TurnwireError(Code.UNAUTHORIZED, "that login has ended: log in again")
    _require_unbanned(require_player(sql, name))
    return name


def _is_open(sql: Sql) -> bool:
    return bool(sql.execute("SELECT sign_up FROM arena").fetchone()[0])


def _taken(name: str) -> TurnwireError:
    return TurnwireError(Code.FORBIDDEN, f"the name {name} is taken")


def _digest(key: str) -> str:
    return hashlib.sha256(key.encode(errors="surrogatepass")).hexdigest()
