import pytest

from tests.support import serving


@pytest.fixture(scope="module")
def server():
    with serving() as served:
        yield served
