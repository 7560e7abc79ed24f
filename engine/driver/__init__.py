"""Playing engines in a contest, and deciding whose fault a failure was."""
