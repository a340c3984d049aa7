"""The edge: joins a peer to sockets, the clock, bots and files."""
