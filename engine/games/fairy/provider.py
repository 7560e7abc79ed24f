"""Provides the variants by name. Neither listing nor loading one starts the library."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from types import MappingProxyType
from typing import TYPE_CHECKING, NamedTuple

from turnwire.engine.games.fairy import catalogue
from turnwire.engine.rules.provider import Provider
from turnwire.engine.rules.ruleset import Ruleset
from turnwire.protocol.errors import Code, TurnwireError, shown

if TYPE_CHECKING:
    from turnwire.engine.games.fairy.ini.sections import Section
    from turnwire.engine.games.fairy.library import Library

_SUMMARY = "A variant from Fairy-Stockfish, which is the opponent to want: builtin is weak at it."
_SOURCE = "pyffish"


class _Variant(NamedTuple):
    name: str
    """The name as the library spells it."""
    ancestor: str
    shuffled: bool
    source: str = _SOURCE
    library: Library | None = None
    """The workers that have loaded the variant's file, or None for a built-in variant."""
    changes: Mapping[str, str] = MappingProxyType({})

    def derived(self, section: Section, source: str, library: Library) -> _Variant:
        shuffled = section.rules.get("chess960", str(self.shuffled).lower()) == "true"
        changes = {**self.changes, **section.rules}
        return _Variant(section.name, self.ancestor, shuffled, source, library, changes)


_NO_PARENT = _Variant("chess", "chess", False)


class FairyProvider(Provider):
    prefix, library, extra = "fairy:", "pyffish", "fairy"

    def __init__(self) -> None:
        self._variants = {n: _Variant(n, n, n in catalogue.SHUFFLED) for n in catalogue.NAMES}
        self._unplayable = dict.fromkeys(catalogue.TWO_BOARDS, "it is played on two boards")
        self._loaded: dict[str, Ruleset] = {}

    def names(self) -> Collection[str]:
        return self._variants.keys() - self._unplayable.keys()

    def source(self, name: str) -> str:
        return self._variants[name].source

    def load(self, name: str) -> Ruleset:
        from turnwire.engine.games.fairy.game import FairyGame
        from turnwire.engine.rules.presentation import find_table

        if name in self._unplayable:
            raise TurnwireError(Code.UNSUPPORTED, f"ruleset fairy:{name}: {self._unplayable[name]}")
        if name not in self._variants:
            message = f"no ruleset fairy:{shown(name)}; --variants FILE.ini adds your own"
            raise TurnwireError(Code.NOT_FOUND, message)
        if name in self._loaded:
            return self._loaded[name]
        variant = self._variants[name]
        homes = catalogue.homes_of(variant.ancestor)
        table = find_table(homes, name) if variant.source == _SOURCE else {}
        ruleset = Ruleset.with_attributes(
            FairyGame,
            name=self.prefix + name,
            title=table.get("title", variant.name[0].upper() + variant.name[1:]),
            summary=_SUMMARY,
            variants={alias: {} for alias in (name, *catalogue.ALIASES.get(name, ()))},
            castles_onto_rook=variant.shuffled,
            quick=not variant.library,
            library=variant.library,
            library_name=variant.name,
            ancestor=variant.ancestor,
            changes=variant.changes,
            homes=homes,
        )
        return self._loaded.setdefault(name, ruleset)

    def add(self, text: str, source: str) -> None:
        """Adds the variants of a `variants.ini`, or raises an error if none is playable.

        An unplayable variant gives its reason only when it is named, so a big file stays usable.
        """
        from turnwire.engine.games.fairy.ini.sections import read_ini
        from turnwire.engine.games.fairy.library import Library

        sections = read_ini(text)
        library = Library("".join(str(section) for section in sections if not section.fault()))
        own = catalogue.NAMES | catalogue.TWO_BOARDS
        known = {name: _Variant(name, name, name in catalogue.SHUFFLED) for name in own}
        added, refused = {}, {}
        for section in sections:
            name, parent = section.name, section.parent
            if name.lower() in own:
                reason = "the library has a variant of that name, so give yours another"
            elif parent and parent not in known:
                reason = f"its parent {parent} is refused, or not defined before it"
            elif fault := section.fault() or section.fault_once_loaded(library):
                reason = fault
            else:
                known[name] = known.get(parent, _NO_PARENT).derived(section, source, library)
                if not library.call("two_boards", name):
                    added[name.lower()] = known[name]
                    continue
                reason = "it is played on two boards"
            refused[name.lower()] = reason
        library.close()
        if not added:
            raise TurnwireError(Code.BAD_FILE, "{}: {}".format(*next(iter(refused.items()))))
        self._variants |= added
        self._unplayable |= {name: f"in {source}, {reason}" for name, reason in refused.items()}
        for name in added:
            self._unplayable.pop(name, None)
            self._loaded.pop(name, None)


PROVIDER = FairyProvider()
