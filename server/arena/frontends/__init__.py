"""How clients reach the arena: its commands, its HTTP API and CGOS's protocol."""
