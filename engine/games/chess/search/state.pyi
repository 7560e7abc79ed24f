from typing import Any, TypeAlias

from turnwire.engine.games.chess.evaluation.layers import NnueState
from turnwire.engine.games.chess.layout import Position, Struct

MAX_PLY: int
MAX_DEPTH: int
LOOK_BACK: int
PAST: int
MATE: int
DECISIVE: int
INFINITE: int
NO_SCORE: int
UPPER: int
LOWER: int
EXACT: int
TABLE_MOVE: int
RANK_CAPTURES: int
GOOD_CAPTURES: int
RANK_QUIETS: int
QUIETS: int
LOSING_CAPTURES: int

class Entry(Struct):
    check: int
    move: int
    score: int
    value: int
    depth: int
    flags: int

class Bucket(Struct):
    entries: Entry
    padding: int

class Table(Struct):
    buckets: Bucket
    size: int
    age: int

class Probe(Struct):
    entry: Entry
    move: int
    score: int
    value: int
    depth: int
    bound: int
    was_pv: int

class Frame(Struct):
    pos: Position
    threats: list[int]
    ply: int
    value: int
    move: int
    piece_to: int
    quiet: int
    killer: int
    excluded: int
    reduction: int
    cutoffs: int
    since_null: int
    pv_length: int
    pv: list[int]

class RootMove(Struct):
    nodes: int
    score: int
    pv_length: int
    pv: list[int]

class Margins(Struct):
    def __getattr__(self, name: str) -> int: ...

class Thread(Struct):
    margins: Any
    table: Table
    nnue: NnueState
    signal: Any
    noise_key: int
    nodes: int
    node_limit: int
    next_poll: int
    stopped: int
    depth: int
    seldepth: int
    pv_index: int
    root_count: int
    keys: list[int]
    frames: Frame
    root_moves: RootMove
    continuation: list[list[int]]

class Picker(Struct):
    stage: int
    first: int
    killer: int
    threshold: int
    skip_quiets: int
    skip_losing: int
    next: int
    count: int
    losing: int
    ranked: list[int]

class Node(Struct):
    margins: Margins
    probe: Probe
    alpha: int
    beta: int
    depth: int
    pv: int
    cut: int
    improving: int
    raw: int
    estimate: int
    best: int
    best_move: int
    tried: int
    failed_count: int
    failed: list[int]

BucketP: TypeAlias = Bucket
FrameP: TypeAlias = Frame
NodeP: TypeAlias = Node
PickerP: TypeAlias = Picker
ProbeP: TypeAlias = Probe
TableP: TypeAlias = Table
ThreadP: TypeAlias = Thread

def bucket_of(table: Table, key: int) -> Bucket: ...
def piece_to_of(pos: Position, move: int) -> int: ...
def quiet_entry(thread: Thread, frame: Frame, move: int) -> list[int]: ...
def noisy_entry(thread: Thread, frame: Frame, move: int) -> list[int]: ...
def correction_entry(thread: Thread, frame: Frame, part: int) -> list[int]: ...
def history_of(thread: Thread, frame: Frame, move: int) -> int: ...
