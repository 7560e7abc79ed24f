import click

from turnwire.engine.rules.registry import RulesetEntry, catalogue
from turnwire.protocol.errors import TurnwireError, shown


@click.command("rulesets")
def command() -> None:
    """List the rulesets, their sources, and any missing extras."""
    rows = [(shown(offer.name), shown(offer.source, 200), _about(offer)) for offer in catalogue()]
    names, sources = (max(len(row[column]) for row in rows) for column in (0, 1))
    for name, source, about in rows:
        click.echo(f"{name:{names}}  {source:{sources}}  {about}")


def _about(offer: RulesetEntry) -> str:
    try:
        return shown(offer.load().title)
    except TurnwireError as error:
        return shown(error.message.removeprefix(f"ruleset {offer.name} "), 200)
