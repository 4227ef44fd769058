# What the scripts in this folder share. The kernel finds them ahead of the real commands.

runtime=${0%/*/*}

# from_gonb is true if gonb itself is the caller. A cell's own commands have
# another parent, or a pipe for their input.
from_gonb() { [ "$PPID" = "${SLICELAB_KERNEL-}" ] && [ -c /dev/stdin ]; }
