"""The real engines, the ways to reach them, and a GUI that types."""

import shlex
import subprocess
from contextlib import ExitStack, contextmanager
from pathlib import Path

from tests.support import TURNWIRE, missing, program, serving
from turnwire.engine.support.processes.programs import find_program

WAYS = ("engine", "connect")
KATAGO_SETTINGS = """\
rules = chinese-kgs
maxVisits = 6
numSearchThreads = 1
numEigenThreadsPerModel = 1
nnCacheSizePowerOfTwo = 12
nnMutexPoolSizePowerOfTwo = 8
nnRandomize = false
searchRandSeed = 1
chosenMoveTemperature = 0
chosenMoveTemperatureEarly = 0
analysisWideRootNoise = 0
ponderingEnabled = false
allowResignation = false
resignThreshold = -0.9
resignConsecTurns = 3
logAllGTPCommunication = false
logSearchInfo = false
logToStderr = false
"""


def katago(folder):
    """The spec of conda-forge's KataGo, on the small network of its package's own tests."""
    path = Path(program("katago", "katago, from conda-forge")).resolve()
    networks = (path.parent.parent / "etc/conda/test-files").rglob("g170-b6c96-*.bin.gz")
    network = next(networks, None) or missing("conda-forge's build of katago")
    (settings := folder / "katago.cfg").write_text(KATAGO_SETTINGS)
    return "gtp:" + shlex.join(map(str, [path, "gtp", "-config", settings, "-model", network]))


class Gui:
    def __init__(self, process):
        self.process = process

    def send(self, *lines):
        print(*lines, sep="\n", file=self.process.stdin, flush=True)

    def until(self, start, *lines):
        """What is said to these lines, up to and including the first that starts so."""
        if lines:
            self.send(*lines)
        heard = []
        while not (heard and heard[-1].startswith(start)):
            heard.append(self.process.stdout.readline())
            assert heard[-1], heard
        return [line.rstrip() for line in heard]

    def ask(self, line):
        """A GTP response."""
        return "\n".join(self.until("\n", line)).strip()


@contextmanager
def gui(*command):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **pipes) as process:
        try:
            yield Gui(process)
        finally:
            process.stdin.close()
            with ExitStack() as stack:
                stack.callback(process.kill)
                process.wait(60)


@contextmanager
def reached(spec, way, *flags):
    """A GUI of a program: `directly`, or by one of the `WAYS`."""
    with ExitStack() as stack:
        if way == "directly":
            command = find_program(spec.partition(":")[2])
        elif way == "engine":
            command = [TURNWIRE, "engine", "--engine", spec, *flags]
        else:
            server = stack.enter_context(serving("--engine", spec, *flags))
            command = [TURNWIRE, "connect", server.spec]
        yield stack.enter_context(gui(*command))


def both_ways(dialogue, spec, way, *flags):
    """What a dialogue returns with the program itself, and then with it wrapped."""
    with reached(spec, "directly") as direct, reached(spec, way, *flags) as wrapped:
        return dialogue(direct), dialogue(wrapped)
