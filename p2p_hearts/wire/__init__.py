"""The border: bytes from outside become typed values here, within limits, or not at all."""
