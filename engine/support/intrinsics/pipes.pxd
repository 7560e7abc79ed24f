cdef extern from * nogil:
    """
    #ifdef _WIN32
    #define tw_read_pipe(pipe, buffer, size) (-1)
    #define tw_write_pipe(pipe, data, size) (-1)
    #define tw_wait_for_either(first, second, milliseconds) 0
    #else
    #include <poll.h>
    #include <unistd.h>
    #define tw_read_pipe read
    #define tw_write_pipe write
    static int tw_wait_for_either(int first, int second, int milliseconds) {
        struct pollfd pipes[2] = {{first, POLLIN, 0}, {second, POLLIN, 0}};
        return poll(pipes, 2, milliseconds) > 0;
    }
    #endif
    """
    Py_ssize_t read_pipe "tw_read_pipe"(int pipe, char* buffer, size_t size)
    Py_ssize_t write_pipe "tw_write_pipe"(int pipe, const char* data, size_t size)
    bint wait_for_either "tw_wait_for_either"(int first, int second, int milliseconds)
