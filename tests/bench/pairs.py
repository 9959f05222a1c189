"""The cost of a start/stop pair, as a ratio to two bare clock reads in the same run."""
