# A configuration file for nbconvert. It says which cell is about to run, and
# waits for slicelab to answer with a byte on file descriptor 3.
import os
import sys


def announce(cell_index, **_):
    print("\nslicelab-cell", cell_index, file=sys.stderr, flush=True)
    os.read(3, 1)


get_config().ExecutePreprocessor.on_cell_execute = announce
