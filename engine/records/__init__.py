"""Games as files hold them, and the decoding of every file that people bring."""
