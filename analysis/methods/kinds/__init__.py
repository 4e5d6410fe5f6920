"""The kinds of thing that were looked at: their shares, tests and guards."""
