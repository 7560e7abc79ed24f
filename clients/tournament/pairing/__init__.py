"""Who plays whom: one class for each format of event."""
