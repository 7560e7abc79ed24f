# The structs of the Monte Carlo tree. Values are rewards from 0 to 1, for the player who moves.

from libc.math cimport fabs

# The search by playouts and the search by network store different fields in the same 32 bytes.
cdef extern from * nogil:
    """
    typedef struct {
        int move, children, visits;
        union { unsigned short key, distance; };
        union { unsigned short min_visits, proof; };
        float weight, value;
        union { float rave_weight, prior; };
        union { float rave_value, lead; };
    } tw_node;
    """
    ctypedef struct Node "tw_node":
        int move
        int children  # the ChildBlock's index in the pool; 0 for none, -1 while being expanded
        int visits
        float weight  # the number of visits that `value` averages
        float value
        # These are used with playouts, where a prior counts as visits.
        unsigned short key  # moves with one key share their RAVE statistics; 0 for none
        unsigned short min_visits  # the visits that the parent needs before this move is tried
        float rave_weight
        float rave_value
        # These are used with a network.
        float prior
        unsigned short proof
        unsigned short distance  # the number of moves that a proved winner needs
        float lead  # the margin of a proved result


# The header of a node's children. It takes one Node's space in the pool, just before them.
cdef struct ChildBlock:
    Node* parent  # set only during compaction, on the blocks to keep
    int count
    int mover
    float value  # the network's value of the position
    bint whole  # whether no move was left out


# One level of a descent.
cdef struct Step:
    Node* siblings
    Node* chosen
    int count
    int mover


# The raw results of one root move in this search, which are used for reports.
cdef struct Tally:
    double playouts
    double wins
    double lead


ctypedef Node* NodePointer
ctypedef ChildBlock* BlockPointer
ctypedef Tally* TallyPointer


cdef inline double blend(double won, double lead, double weight, double scale) noexcept nogil:
    # Returns a reward of which the share `weight` depends on the lead. `scale` is a clear lead.
    return (1 - weight) * won + weight * (0.5 + 0.5 * lead / (fabs(lead) + scale))
