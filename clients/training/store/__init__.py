"""The folder of a training run, and the history that is kept in it."""
