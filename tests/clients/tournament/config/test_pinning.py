"""Events whose players are commits."""

import asyncio
import json
import shutil
import subprocess
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

from tests.clients.tournament.builds import GAME
from tests.clients.tournament.helpers import turnwire, wait_until
from tests.repositories import MAKEFILE, engine
from tests.support import TURNWIRE, posix_only
from turnwire.clients.runners import WorkerContext
from turnwire.clients.tournament.config.pinning import pin_players
from turnwire.clients.tournament.plan import Player
from turnwire.clients.tournament.running.entrant import Entrant

pytestmark = posix_only


def test_a_branch_that_moves_keeps_its_commit_in_the_event(event, repository, caplog, tmp_path):
    match = ("git:my @engine@main", "random", *GAME)
    assert f'commit {repository.first[:10]} "Begin"' in event.run(*match)
    later = repository.commit("Crash", {"src/main.sh": engine(go="exit")})
    shutil.rmtree(tmp_path / "the cache")
    event.run(*match, "--games", 4)
    assert f"main has moved to commit {later[:10]}" in caplog.text
    assert event.stored == 4 and not any(game.result.culprit for game in event.games)
    report = turnwire("report", event.path, "--html", tmp_path / "page")
    page = (tmp_path / "page").read_text()
    assert repository.first[:10] in page and later[:10] not in report + page
    assert str(tmp_path) not in page
    assert event.standings["commits"][match[0]]["hash"] == repository.first


def test_the_fingerprint_is_the_commit_and_the_recipe(event, repository, tmp_path):
    stamp = 'sed -i.old "s/^  *uci)/& echo id name E-$$$$;/" main.sh'
    second = repository.commit(
        "Differ at each build", {"src/Makefile": MAKEFILE.format(step=stamp)}
    )
    rest = ("random", *GAME, "--player", 1, "name=dev")
    event.run(repository.spec(), *rest)
    shutil.rmtree(tmp_path / "the cache")
    event.run(repository.spec(second), *rest, "--games", 4)
    assert repository.builds == 2 and "versions" not in event.standings
    assert f'commit was "{second}"' in event.refusal(repository.spec("HEAD~1"), *rest, "--games", 6)
    recipe = "--player", 1, 'build="make -C src EXE=e"'
    assert "its build was not given" in event.refusal(
        repository.spec(), *rest, *recipe, "--games", 6
    )


def test_a_wrong_bench_fails_before_any_game(event, repository):
    repository.commit("Prune\n\nBench: 99")
    assert "says Bench: 99" in event.refusal(repository.spec("HEAD~1"), repository.spec(), *GAME)
    assert not event.path.exists()


def test_a_build_is_shared_by_processes(event, repository):
    event.run(*[repository.spec()] * 2, *GAME, "--games", 4, "--concurrency", 2, "--processes", 2)
    assert event.stored == 4 and repository.builds == 1


def test_a_file_names_its_repository_and_recipe(event, repository, tmp_path):
    (tmp_path / "tests").mkdir()
    player = 'engine = "git:../my @engine@main"\nbuild = "true"\nrun = "sh src/main.sh"'
    (tmp_path / "tests/dev.toml").write_text(f"[[player]]\n{player}")
    event.run("tests/dev.toml", "random", *GAME)
    assert event.stored == 2 and repository.builds == 0


def test_an_option_still_names_the_users_file(event, repository, tmp_path):
    (tmp_path / "new.nnue").touch()
    event.run(
        repository.spec(), "random", *GAME, "--player", 1, "EvalFile=new.nnue", "--log", "log"
    )
    assert f"EvalFile value {tmp_path / 'new.nnue'}" in (tmp_path / "log").read_text()


def test_a_token_in_a_url_is_never_stored_or_shown(event, repository, tmp_path):
    repository.git("clone", "--bare", ".", tmp_path / "site/e.git")
    repository.git("-C", tmp_path / "site/e.git", "update-server-info")
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "site")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        site = f"git:http://me:hush-hush@127.0.0.1:{server.server_port}"
        commands = (event.command(f"{site}/{n}.git@main", "random", *GAME) for n in ("typo", "e"))
        runs = [subprocess.run([TURNWIRE, *c], capture_output=True, text=True) for c in commands]
        server.shutdown()
    assert "cannot fetch" in runs[0].stderr and event.stored == 2
    assert "hush" not in json.dumps([(run.stdout, run.stderr) for run in runs])
    assert not [p for p in tmp_path.rglob("*") if p.is_file() and b"hush" in p.read_bytes()]


async def test_a_build_is_not_under_the_timeout_of_a_start(repository, tmp_path, skip_ahead):
    step = f"until test -e {tmp_path}/open; do sleep 0.01; done"
    repository.commit("Be slow", {"src/Makefile": MAKEFILE.format(step=step)})
    (player,) = pin_players([Player("dev", repository.spec())], [])
    opening = asyncio.create_task(Entrant(player, 600, WorkerContext(1, None), "").open())
    await asyncio.to_thread(wait_until, lambda: repository.builds)
    skip_ahead(10**5)
    await asyncio.sleep(0.01)
    (tmp_path / "open").touch()
    async with await opening as started:
        assert "Hash" in [option.name for option in started.options]


def test_a_bench_has_the_players_environment(event, repository):
    repository.commit("Count by a variable\n\nBench: 55", {"src/main.sh": engine("$COUNT")})
    event.run(repository.spec(), "random", *GAME, "--player", 1, "env.COUNT=55")
    assert event.stored == 2
