"""A second verifier that follows protocol/ section by section, and shares no code with ours."""
