# The Monte Carlo tree in memory. Values are rewards, from 0 to 1, for the player who moves.

cdef struct Node:
    int move
    int children  # where their Brood stands in the pool; 0 for none, -1 while a thread lists them
    int visits
    unsigned short key  # moves with one key share their RAVE statistics; 0 for none
    unsigned short gate  # the visits that the parent needs before this move is tried
    float weight  # visits, and the prior's imagined ones
    float value
    float rave_weight
    float rave_value


# Takes one Node's room in the pool, just before the siblings that it describes.
cdef struct Brood:
    Node* parent  # set only while the tree is swept, on the broods to keep
    int count
    int mover


# One level of a descent.
cdef struct Step:
    Node* siblings
    Node* chosen
    int count
    int mover


# The plain results of a root move in this search, for reports.
cdef struct Tally:
    double playouts
    double wins
    double lead


ctypedef Node* NodePointer
ctypedef Brood* BroodPointer
ctypedef Tally* TallyPointer
