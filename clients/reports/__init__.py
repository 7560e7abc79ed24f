"""Reports on events and rating lists, and the `Document` that every report is written as.

- `standings_table.py` lists the columns of the standings.
- `event/` and `rating_list/` decide what each report says. Tuning and training have a `report.py`
  in their own folders.
- `document/` turns any report into text, CSV or HTML.
- `progress.py` shows an event while it runs.
"""
