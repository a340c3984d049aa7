"""Discovery, pairing and the ZeroMQ mesh. Carries bytes between machines and knows no Hearts."""
