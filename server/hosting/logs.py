"""Writes the log to stderr. Each item of a record's `extra` becomes a field of its own."""

import json
import logging
from datetime import UTC, datetime

_STANDARD = {*vars(logging.makeLogRecord({})), "message", "asctime"}


class _JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        entry = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat("T", "milliseconds"),
            "level": record.levelname.lower(),
            "event": record.getMessage(),
            **_fields(record),
        }
        if record.exc_info:
            entry["traceback"] = self.formatException(record.exc_info)
        return json.dumps(entry, default=str)


class _TextFormatter(logging.Formatter):
    def formatMessage(self, record: logging.LogRecord) -> str:
        return ": ".join(["turnwire", record.message, *map(str, _fields(record).values())])


def _fields(record: logging.LogRecord) -> dict[str, object]:
    return {key: value for key, value in vars(record).items() if key not in _STANDARD}


def log_as_json(level: str) -> None:
    _log_with(_JsonFormatter(), level)


def log_as_text() -> None:
    """Logs only warnings and errors, as text for a person at a terminal."""
    _log_with(_TextFormatter(), "warning")


def _log_with(formatter: logging.Formatter, level: str) -> None:
    """Sets our own log's level. Libraries stay at `warning`, or they might quote clients."""
    handler = logging.StreamHandler()
    handler.setFormatter(formatter)
    logging.basicConfig(handlers=[handler], level=logging.WARNING)
    logging.getLogger("turnwire").setLevel(level.upper())
    logging.captureWarnings(True)
