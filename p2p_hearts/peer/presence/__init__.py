"""What goes on outside the log: who is here, and who has paused or left."""
