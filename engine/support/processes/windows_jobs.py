"""Windows' counterpart of process groups, for `system.py`."""

import ctypes
import os
from ctypes import c_int64, c_size_t, c_uint32, c_uint64, c_void_p
from typing import Any

CREATE_SUSPENDED = 0x4
KILLED = 0xE0000009
"""The exit status that we give to a program when we kill it."""

_THIS_PROCESS = c_void_p(-1)
_EXTENDED_LIMIT_INFORMATION = 9
_KILL_ON_JOB_CLOSE = 0x2000
_TERMINATE_SET_QUOTA_AND_RESUME = 0x1 | 0x100 | 0x800


class _JobLimits(ctypes.Structure):
    """The Windows structure JOBOBJECT_EXTENDED_LIMIT_INFORMATION."""

    _fields_ = (
        ("time_limits", c_int64 * 2),
        ("flags", c_uint32),
        ("working_set_sizes", c_size_t * 2),
        ("process_limit", c_uint32),
        ("affinity", c_size_t),
        ("priority_and_scheduling", c_uint32 * 2),
        ("io_counters", c_uint64 * 6),
        ("memory_limits", c_size_t * 4),
    )


class JobObjects:
    """Keeps each child in a job object, which also holds everything that the child starts.

    Windows kills a job's processes when its last handle is closed, as it is when we die. A child
    starts suspended, so that it cannot start anything before it is in its job.
    """

    def __init__(self, load_library: Any) -> None:
        self._kernel, self._ntdll = load_library("kernel32"), load_library("ntdll")
        self._kernel.CreateJobObjectW.restype = self._kernel.OpenProcess.restype = c_void_p
        self._jobs: dict[int, c_void_p] = {}

    def add(self, pid: int) -> None:
        """Puts a suspended child in a new job, and lets it run."""
        process = c_void_p(self._kernel.OpenProcess(_TERMINATE_SET_QUOTA_AND_RESUME, False, pid))
        if self._assign(pid, process):
            self._ntdll.NtResumeProcess(process)
        else:  # We could never end it later, so it must not run.
            self._kernel.TerminateProcess(process, c_uint32(KILLED))
        self._kernel.CloseHandle(process)

    def add_this_process(self) -> None:
        """Makes even a child that is still suspended die with us, since it inherits our job."""
        if os.getpid() not in self._jobs:
            self._assign(os.getpid(), _THIS_PROCESS)

    def kill(self, pid: int) -> None:
        if job := self._jobs.pop(pid, None):
            self._kernel.TerminateJobObject(job, c_uint32(KILLED))
            self._kernel.CloseHandle(job)

    def _assign(self, pid: int, process: c_void_p) -> bool:
        kernel, limits = self._kernel, _JobLimits(flags=_KILL_ON_JOB_CLOSE)
        self._jobs[pid] = job = c_void_p(kernel.CreateJobObjectW(None, None))
        size = ctypes.sizeof(limits)
        kernel.SetInformationJobObject(job, _EXTENDED_LIMIT_INFORMATION, ctypes.byref(limits), size)
        return bool(kernel.AssignProcessToJobObject(job, process))
