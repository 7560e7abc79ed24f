from libc.math cimport expf
from libc.string cimport memset

from turnwire.engine.search.network.leaves cimport Choice
from turnwire.engine.search.nodes cimport Node


cdef void softmax(Choice* choices, int count, int area) noexcept nogil
cdef int likeliest(Choice* choices, int count, Node* nodes, int most) noexcept nogil
cdef void init_node(Node* node, Choice* choice) noexcept nogil
