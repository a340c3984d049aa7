"""The parts of `train_expert.py` and `scripts/bench/bots.py`."""
