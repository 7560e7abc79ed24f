# The structs that carry a leaf to the network and back.

from turnwire.engine.search.nodes cimport ChildBlock, Node


cdef enum:
    ROWS = 8  # the positions in a batch
    MAX_DEPTH = 128
    MAX_CHILDREN = 64
    MAX_BUNDLE = 5  # the moves that one choice may stand for

cdef enum:  # proved results, for the player who made the move
    UNPROVED, LOSS, DRAW, WIN

ctypedef unsigned long long Key


cdef struct Choice:
    int move
    int family  # shared by similar moves, and from 1 to the board's area; 0 for none
    int first, second  # the two output slots whose sum is the move's logit
    int more  # for a bundle: its further moves, whose `first` slots are on the next planes
    float logit
    float prior

ctypedef Choice* ChoicePointer


# A leaf's position and its evaluation. `won` and `lead` are from player 0's point of view.
cdef struct Query:
    Key key
    int symmetry
    int mover
    int start  # the index of its first move in the batch's choices
    int count
    int moves  # `count`, plus the further moves of its bundles
    float* answer
    double won
    double lead


cdef struct Path:
    Node* nodes[MAX_DEPTH]
    ChildBlock* blocks[MAX_DEPTH]  # the block that holds each node and its siblings
    int depth
