"""A fingerprint as a value, and how two of them differ."""

import os
from typing import NamedTuple

from turnwire.engine.support.redaction import HIDDEN

OUTPUT = "output"
"""Stands in place of the digest of a file that the program itself writes to."""
IDENTITY = "name"
"""The label of what an engine says of itself."""
SOURCE = "source"
"""The label of a ruleset's own file."""


class Part(NamedTuple):
    """One thing that decides how a program plays, such as an argument or an option."""

    text: str
    """As it was given, without secrets."""
    digest: str = ""
    """Of the file that it names, or of the secret that it hides."""

    @property
    def is_secret(self) -> bool:
        return HIDDEN in self.text

    @property
    def is_file(self) -> bool:
        return self.digest not in ("", OUTPUT) and not self.is_secret

    def matches(self, other: "Part") -> bool:
        """A file is known by its contents, wherever it lies."""
        if OUTPUT in (self.digest, other.digest):
            return self.text == other.text or self.digest == other.digest
        return self == other or (self.is_file and self.digest == other.digest)


Fingerprint = dict[str, Part]
"""By a label that can follow "its", such as `program` or `option hash`."""


def changes(old: Fingerprint, new: Fingerprint) -> list[str]:
    """A phrase for each difference."""
    pairs = ((label, old.get(label), new.get(label)) for label in old | new)
    return [
        _change(label, then, now)
        for label, then, now in pairs
        if not (then and now and then.matches(now))
    ]


def with_outputs(fingerprint: Fingerprint, other: Fingerprint) -> Fingerprint:
    """The fingerprint, less the digests of the files that the other one knows to be outputs."""
    return fingerprint | {
        label: part
        for label, part in other.items()
        if part.digest == OUTPUT and label in fingerprint and fingerprint[label].text == part.text
    }


def as_stored(fingerprint: Fingerprint) -> Fingerprint:
    """An event's file never names the file of a ruleset, which only a command line may do."""
    return {k: part._replace(text="") if k == SOURCE else part for k, part in fingerprint.items()}


def _change(label: str, then: Part | None, now: Part | None) -> str:
    if then and now and (then.text == now.text or (then.is_file and now.is_file)):
        if now.is_secret:
            return f"its {label} has another value"
        fate = "is new" if not then.digest else "has changed" if now.digest else "is gone"
        return f"the file {os.path.basename(now.text)} (its {label}) {fate}"
    was, is_now = (f'"{part.text}"' if part else "not given" for part in (then, now))
    return f"its {label} was {was}, and is now {is_now}"
