"""Prints the sorted rows of each metadata file that it is given, a table to a line."""

import sys

from pyiceberg.table import StaticTable

for location in sys.argv[1:]:
    rows = StaticTable.from_metadata(location).scan().to_arrow().to_pylist()
    print(sorted("|".join(str(value) for value in row.values()) for row in rows))
