"""Reports on events, rating lists, tuning and training, as text, CSV and HTML."""
