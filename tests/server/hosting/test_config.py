"""The host's file."""

import re
from contextlib import suppress

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from tests.support import ROOT
from turnwire.cli import main
from turnwire.protocol.errors import TurnwireError
from turnwire.server.hosting.config import HostFile
from turnwire.server.hosting.limits import BotLimits, HostLimits, finite_limits

BOT = "[bots.a]\n"
MQTT = '[mqtt]\nbroker = "mqtt://127.0.0.1"\n'
MANUAL = "".join((ROOT / "docs" / page).read_text() for page in ("hosting.md", "mqtt.md"))


@pytest.fixture
def check(tmp_path):
    def run(text, *flags):
        (tmp_path / "bots.toml").write_text(text)
        return CliRunner().invoke(main, ["host", "--check", str(tmp_path / "bots.toml"), *flags])

    return run


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("", "there is no bot"),
        ("version = 2\n" + BOT, "line 1: version must be 1"),
        (BOT + "engin = 'random'", "line 2: unknown key engin; did you mean engine?"),
        (BOT + "[limits]\nidle-tiem = 3", "line 3: unknown key idle-tiem; did you mean idle-time?"),
        (BOT + "[bots.b]\nlimits.connections = 3", "line 3: unknown key connections"),
        (BOT + "[limits]\nconnections = 0", "line 3: connections must be a whole number from 1"),
        (BOT + "[tcp]\nport = 70000", "line 3: port must be"),
        (BOT + "engine = 'stockfish'", "line 2: engine: stockfish names no engine"),
        (BOT + "engine = 'uci:/no/such/program'", "line 2: engine: "),
        (BOT + "rulesets = ['goo']", "line 2: rulesets: no ruleset goo"),
        (BOT + "ruleset = 'go size=99'", "line 2: ruleset: size must be"),
        (BOT + "rulesets = 'chess'\nruleset = 'go'", "line 3: ruleset: go is not among rulesets"),
        (BOT + "[bots.a.options]\nskil = 3", "line 3: skil: no option skil"),
        (
            BOT + "options.hash = 64\nlimits.memory = 8",
            "line 2: hash is above the limit memory = 8",
        ),
        ("[bots.'a/b']", "line 1: a bot's name is"),
        ("token = 'sesame'\n" + BOT, "line 1: token: keep it out of this file"),
        ("token-env = 'sesame'\n" + BOT, "line 1: token-env: the variable that token-env names"),
        ("token-file = 'absent'\n" + BOT, "line 1: token-file: "),
        ("token-file = 'empty'\n" + BOT, "empty is empty"),
        (BOT + "[tcp]\nhost = '0.0.0.0'", "line 2: tcp reaches beyond this machine with no token"),
        (BOT + "[web]\nhost = '::'", "line 2: web reaches beyond"),
        (BOT + "[mqtt]\nbroker = 'mqtt://broker.invalid'", "line 2: mqtt reaches beyond"),
        (BOT + "[tls]\ncert-file = 'empty'", "line 3: cert-file: cannot use"),
        (BOT + "[tls]\ncert-file = 'empty'\nkey-file = 'absent'", "line 4: key-file: "),
        (BOT + "[mqtt]\nbroker = 'mqtt://me:sesame@127.0.0.1'", "line 3: broker: bad address"),
        (BOT + MQTT + "password = 'sesame'", "line 4: password: keep it out"),
        (BOT + MQTT + "password-file = 'absent'", "line 4: password-file: "),
        (BOT + MQTT + "password-file = 'bots.toml'", "password-file: a password needs a user"),
        (BOT + MQTT + "ca-file = 'empty'", "line 4: ca-file needs an mqtts:// broker"),
        (BOT + MQTT + "user = 'a/+'", "line 4: user: "),
    ],
)
def test_a_fault_is_named(check, tmp_path, text, complaint):
    (tmp_path / "empty").write_text("\n")
    result = check(text)
    assert result.exit_code == 1
    assert complaint in result.output and "sesame" not in result.output


def test_a_flag_or_a_key_allows_anonymous_clients(check):
    public = BOT + "[tcp]\nhost = '0.0.0.0'"
    assert check(public, "--allow-anonymous").exit_code == 0
    assert check("allow-anonymous = true\n" + public).exit_code == 0


def test_the_samples_are_valid(check, tmp_path):
    for name in ("token", "rack1.password"):
        (tmp_path / name).write_text("sesame")
    samples = re.findall(r"```toml\n(.*?)```", MANUAL, re.S)
    for text in [*samples, (ROOT / "examples/bots.toml").read_text()]:
        result = check(text)
        assert result.exit_code == 0, result.output


def test_the_manual_states_every_default():
    for key, value in (finite_limits(HostLimits()) | finite_limits(BotLimits())).items():
        assert f"| `{key}` | {value} |" in MANUAL


def test_a_bot_inherits_the_shared_limits(tmp_path):
    text = "[Limits]\r\nSearch_Time = 2\r\nmemory = 8\r\n[bots.a.limits]\r\nmemory = '16'\r\n"
    (tmp_path / "bots.toml").write_text(text, encoding="utf-16")
    [bot] = HostFile(tmp_path / "bots.toml").deployment.bots
    assert bot.limits == BotLimits(search_time=2, memory=16)


_KEYS = "version token-file tcp tcp.port tcp.host web.names tls.cert-file mqtt.broker limits "
_KEYS += "limits.idle-time bots bots.a bots.b.engine bots.b.rulesets bots.b.ruleset bots.b.options"
_VALUES = ["1", "-1", "nan", "true", "''", '"\\u0000"', "[]", "[1]", "{}", "{a={}}", "1979-05-27"]


@given(st.dictionaries(st.sampled_from(_KEYS.split()), st.sampled_from(_VALUES), max_size=2))
def test_any_value_gets_a_plan_or_a_message(tmp_path_factory, values):
    path = tmp_path_factory.getbasetemp() / "fuzzed.toml"
    lines = (f"{key} = {value}\n" for key, value in values.items())
    path.write_text("bots.z.about = ''\n" + "".join(lines))
    with suppress(TurnwireError):
        assert HostFile(path).deployment.bots
