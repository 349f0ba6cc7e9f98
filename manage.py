#!/usr/bin/env python
"""The same as the `harnesslab` command."""

from harnesslab.cli import main

if __name__ == "__main__":
    main()
