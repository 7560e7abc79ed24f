"""The metrics that `/metrics` reports, besides Prometheus's own figures for the process."""

from prometheus_client import Counter, Gauge, Histogram

CONNECTIONS = Gauge("turnwire_connections", "Open connections.", ["transport"])
ACCEPTED = Counter("turnwire_accepted", "Connections admitted.", ["transport"])
COMMANDS = Counter("turnwire_commands", "Commands admitted.")
REFUSALS = Counter("turnwire_refusals", "Times that a limit was enforced.", ["limit"])
SEARCHES = Gauge("turnwire_searches", "Searches under way or queueing.", ["bot"])
SEARCH_SECONDS = Histogram(
    "turnwire_search_seconds",
    "How long searches took, with their queueing.",
    ["bot"],
    buckets=(0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100),
)
PROCESSES = Gauge("turnwire_engine_processes", "Engine programs in the pool.", ["bot"])
FAILURES = Counter("turnwire_engine_failures", "Programs that crashed or hung.", ["bot"])
BROKER = Gauge("turnwire_broker_connected", "1 while the MQTT broker is connected.")
RELOADS = Counter("turnwire_reloads", "Reloads of the host's file.", ["outcome"])
