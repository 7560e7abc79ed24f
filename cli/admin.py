from pathlib import Path

import click

from turnwire.cli import options
from turnwire.server.arena import operator
from turnwire.server.arena.plan import DEFAULT_DB


@click.group("admin")
@click.option(
    "--db", type=options.EXISTING_FILE, help=f"The arena's file.  [default: {DEFAULT_DB}]"
)
@click.pass_context
def command(context: click.Context, db: Path | None) -> None:
    """Manage an arena, whether or not it is running."""
    context.obj = db or Path(DEFAULT_DB)


@command.command("sign-up")
@click.argument("state", type=click.Choice(["open", "closed"], case_sensitive=False))
@click.pass_obj
def sign_up(db: Path, state: str) -> None:
    """Let new names be taken, or not."""
    with operator.changing(db) as sql:
        operator.set_sign_up(sql, is_open=state == "open")


@command.command("reset-password")
@click.argument("name")
@click.pass_obj
def reset_password(db: Path, name: str) -> None:
    """Print a new password for a player, and end their logins."""
    click.echo(operator.reset_password(db, name))


@command.command("ban")
@click.argument("name")
@click.pass_obj
def ban(db: Path, name: str) -> None:
    """Keep a player out, and void the games that they are playing."""
    with operator.changing(db) as sql:
        operator.set_banned(sql, name, banned=True)


@command.command("unban")
@click.argument("name")
@click.pass_obj
def unban(db: Path, name: str) -> None:
    """Let a player in again."""
    with operator.changing(db) as sql:
        operator.set_banned(sql, name, banned=False)


@command.command("void")
@click.argument("game")
@click.pass_obj
def void(db: Path, game: str) -> None:
    """Make a game count for nobody, and wait until the later games are rated again."""
    operator.void(db, game)


@command.command("backup")
@click.argument("copy", type=options.FILE)
@click.pass_obj
def backup(db: Path, copy: Path) -> None:
    """Copy the file to a new one, as it stands at one moment."""
    operator.back_up(db, copy)
