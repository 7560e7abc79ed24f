"""The front end of each dialect: a translation onto the session."""
