"""The group, one linear proof, masked cards, the shuffle, seals and signatures. Knows no Hearts."""
