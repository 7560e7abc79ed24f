"""What mypy needs to read Cython's pure-Python mode: C types as their Python look-alikes."""

import builtins
from contextlib import AbstractContextManager
from typing import Annotated, Any, TypeAlias, TypeVar
from typing import final as final

_T = TypeVar("_T")

char: TypeAlias = builtins.int
schar: TypeAlias = builtins.int
uchar: TypeAlias = builtins.int
short: TypeAlias = builtins.int
ushort: TypeAlias = builtins.int
int: TypeAlias = builtins.int
uint: TypeAlias = builtins.int
longlong: TypeAlias = builtins.int
ulonglong: TypeAlias = builtins.int
size_t: TypeAlias = builtins.int
Py_ssize_t: TypeAlias = builtins.int
float: TypeAlias = builtins.float
double: TypeAlias = builtins.float
bint: TypeAlias = builtins.bool | builtins.int
void: TypeAlias = None
volatile: TypeAlias = Annotated[_T, "volatile"]
const: TypeAlias = Annotated[_T, "const"]

# A pointer is indexed like an array and, to a struct, has its fields: only Any does both.
pointer: TypeAlias = Any | list[_T]
p_void: TypeAlias = Any
p_char: TypeAlias = Any
p_schar: TypeAlias = Any
p_uchar: TypeAlias = Any
p_short: TypeAlias = Any
p_ushort: TypeAlias = Any
p_int: TypeAlias = Any
p_uint: TypeAlias = Any
p_longlong: TypeAlias = Any
p_ulonglong: TypeAlias = Any
p_float: TypeAlias = Any
p_double: TypeAlias = Any
NULL: Any
compiled: builtins.bool

class _Decorator(AbstractContextManager[None, None]):
    def __call__(self, f: _T, /) -> _T: ...
    def __exit__(self, *args: object) -> None: ...

cclass: _Decorator
ccall: _Decorator
cfunc: _Decorator
gil: _Decorator
inline: _Decorator
no_gc: _Decorator
nogil: _Decorator

def address(x: object, /) -> Any: ...
def cast(t: object, value: object, /) -> Any: ...
def declare(t: object, value: object = ..., /, *, visibility: str = ...) -> Any: ...
def exceptval(value: object = ..., /, *, check: builtins.bool = ...) -> _Decorator: ...
def sizeof(x: object, /) -> builtins.int: ...
def struct(**fields: object) -> Any: ...
def __getattr__(name: str) -> Any: ...
