"""What is made from a checked transcript."""
