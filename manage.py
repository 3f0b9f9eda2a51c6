#!/usr/bin/env python
from lexreview.__main__ import main

if __name__ == "__main__":
    main()
