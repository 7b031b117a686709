"""What is where on a scanner's screen: colour box, beam, cursor, gate, spectrum strip and baseline."""
