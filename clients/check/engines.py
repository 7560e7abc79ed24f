"""Runs a dialect's checks, each on an engine of its own."""

from collections.abc import AsyncIterator, Collection

from turnwire.clients.check.cecp import Cecp
from turnwire.clients.check.dialogue import Dialogue
from turnwire.clients.check.gtp import Gtp
from turnwire.clients.check.native import Native
from turnwire.clients.check.uci import Ucci, Uci, Ugi, Usi
from turnwire.clients.check.verdict import Absent, Breach, Finding, Verdict
from turnwire.clients.check.wire import Dial, EngineLine
from turnwire.engine.rules.registry import new_game
from turnwire.protocol.errors import Code, TurnwireError, shown

DIALECTS: dict[str, type[Dialogue]] = {
    "turnwire": Native,
    "gtp": Gtp,
    "uci": Uci,
    "ugi": Ugi,
    "usi": Usi,
    "ucci": Ucci,
    "cecp": Cecp,
}


async def run_checks(
    dialect: str, dial: Dial, ruleset: str | None, patience: float, only: Collection[str] = ()
) -> AsyncIterator[Verdict]:
    """Each check's verdict, as it ends. Raises if the engine cannot be started at all."""
    kind = DIALECTS[dialect]
    if not kind.plays(game := new_game(ruleset or kind.usual_ruleset)):
        raise TurnwireError(Code.UNSUPPORTED, f"{dialect} engines do not play {game.name}")
    for name in set(only) - set(kind.checks):
        message = f"no check {shown(name)}; checks: {', '.join(kind.checks)}"
        raise TurnwireError(Code.BAD_ARGUMENT, message)
    is_mute = False
    for name in kind.checks:
        if only and name not in only:
            continue
        if is_mute:
            yield Verdict(name, Absent.status, "the handshake failed")
            continue
        dialogue = kind(EngineLine(dial, patience), ruleset)
        verdict = await _run(dialogue, name)
        is_mute = name == "handshake" and not dialogue.is_greeted
        yield verdict


async def _run(dialogue: Dialogue, name: str) -> Verdict:
    check = getattr(dialogue, name.replace("-", "_"))
    await dialogue.wire.channel.start()
    try:
        await dialogue.greet()
        dialogue.is_greeted = True
        await check()
    except Absent as absent:
        return Verdict(name, absent.status, str(absent))
    except (Finding, TurnwireError) as finding:
        status = finding.status if isinstance(finding, Finding) else Breach.status
        return Verdict(name, status, str(finding), tuple(dialogue.wire.transcript))
    finally:
        await dialogue.wire.channel.close(0)
    return Verdict(name, "pass", check.__doc__ or "")
