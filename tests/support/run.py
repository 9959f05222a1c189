"""Runs the named test classes. The status is 77 after a skip, which CTest shows; with $CI set a skip fails."""
import os
import sys
import unittest

SKIPPED = 77


def main():
    result = unittest.main(module=None, exit=False, verbosity=2).result
    if not result.wasSuccessful() or (result.testsRun == 0 and not result.skipped):
        return 1
    if result.skipped:
        return 1 if os.environ.get("CI") else SKIPPED
    return 0


if __name__ == "__main__":
    sys.exit(main())
