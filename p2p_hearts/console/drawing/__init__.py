"""The parts that any full screen is drawn with: a canvas, cards, panels, keys, the terminal."""
