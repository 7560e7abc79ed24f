from libc.math cimport expf
from libc.stdlib cimport qsort
from libc.string cimport memset

from turnwire.engine.search.network.leaves cimport MAX_CHILDREN, Choice
from turnwire.engine.search.nodes cimport Node, NodePointer


cdef void softmax(Choice* choices, int count, int area) noexcept nogil
cdef int make_children(Choice* choices, int count, Node* nodes, bint is_crowded) noexcept nogil
cdef void sort_nodes(Node* nodes, int count) noexcept nogil
cdef void init_node(Node* node, Choice* choice) noexcept nogil

cdef int _keep_likeliest(Choice* choices, int count) noexcept nogil
cdef int _compare(const void* first, const void* second) noexcept nogil
