"""An event's SQLite file: its tables, its queries, its export, and a view that can be published."""
