"""Running work off the event loop, on threads that can be abandoned."""
