"""The limits on how often an account and an address may act."""

import pytest

from turnwire.protocol.errors import TurnwireError
from turnwire.server.hosting import rate_limit
from turnwire.server.hosting.rate_limit import RateLimit


@pytest.fixture
def clock(monkeypatch):
    now = [1e6]
    monkeypatch.setattr(rate_limit, "monotonic", lambda: now[0])
    return now


def test_a_burst_is_allowed_and_then_earned_back(clock):
    limit = RateLimit("seeks", 7, 60, 1)
    for _ in range(7):
        limit.spend(account="ann")
    with pytest.raises(TurnwireError, match="too many seeks for this account: try again in 10 s"):
        limit.spend(account="ann")
    clock[0] += 9
    limit.spend(account="ann")


def test_a_refusal_by_the_address_costs_the_account_nothing(clock):
    limit = RateLimit("seeks", 1, 60, 2)
    for name in ("ann", "bob"):
        limit.spend(account=name, address="home")
    with pytest.raises(TurnwireError, match="for this address"):
        limit.spend(account="cy", address="home")
    limit.spend(account="cy", address="work")


def test_a_refund_gives_back_one_token(clock):
    limit = RateLimit("guesses", 1, 600, 1)
    limit.spend(account="ann")
    limit.refund(account="ann")
    limit.spend(account="ann")
    with pytest.raises(TurnwireError):
        limit.spend(account="ann")
