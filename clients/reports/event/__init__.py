"""The report on one event. `report.py` puts its sections together."""
