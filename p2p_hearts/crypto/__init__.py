"""The group, one linear proof, masked cards, the shuffle and signatures. Knows no Hearts."""
