"""The five ISUOG verdicts, and the findings that stand above them."""
