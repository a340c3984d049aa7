"""The start screen: what `p2p-hearts` alone shows."""
