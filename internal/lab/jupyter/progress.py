# A configuration file for nbconvert. It says which cell is about to run.
import sys


def announce(cell_index, **_):
    print("slicelab-cell", cell_index, file=sys.stderr, flush=True)


get_config().ExecutePreprocessor.on_cell_execute = announce
