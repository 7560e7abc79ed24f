"""The puzzle competition."""

from tests.clients.tournament.helpers import player, turnwire
from turnwire.engine.rules.registry import find_ruleset, new_game

PUZZLE = ("--ruleset", "five-elements")
LEVELS = find_ruleset("five-elements").levels()


def test_solvers_are_ranked_by_levels_solved(event):
    rivals = (player("resigns"), "builtin", "--player", 1, "name=quitter")
    event.run(*rivals, *PUZZLE, "--games", 2, "--move-time", 30)
    event.run(*rivals, *PUZZLE, "--games", 3, "--move-time", 30)
    first, second = event.standings["table"]
    assert (first["name"], first["solved"], second["solved"]) == ("builtin", 3, 0)
    assert first["turns"] == sum(level.par for level in LEVELS[:3])
    assert "Solved" in turnwire("report", event.path)
    assert len(event.export("jsonl").splitlines()) == 6


def test_fewer_turns_rank_higher_and_solutions_are_checked(event):
    start = new_game("five-elements")
    event.run("builtin", *PUZZLE, "--games", 1)
    best = " ".join(event.games[0].moves)
    event.path.unlink()
    claims = {"slow": f"pass {best}", "quick": best, "short": "pass", "wrong": "z9z9"}
    described = [
        word
        for number, (name, moves) in enumerate(claims.items(), 1)
        for word in ("--player", number, f'name={name} moves="{moves}"')
    ]
    event.run(*[player("Boaster")] * 4, *described, *PUZZLE, "--games", 1)
    assert list(event.table)[:2] == ["quick", "slow"]
    assert event.endings[2:] == [(None, "unsolved"), (None, "illegal")]
    assert event.games[0].start == start.position()


def test_a_pack_can_be_a_file(event, tmp_path):
    (tmp_path / "pack").write_text("".join(f"{level.position}\n" for level in LEVELS[1:3]))
    event.run("random", *PUZZLE, "--openings", tmp_path / "pack", "--max-plies", 3)
    assert [game.start for game in event.games] == [level.position for level in LEVELS[1:3]]
