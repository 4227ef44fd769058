# What the scripts in this folder share. The kernel finds them ahead of the real commands.

runtime=${0%/*/*}

# from_gonb is true if gonb itself is the caller. A cell's own commands have
# another parent, or a pipe for their input.
from_gonb() { [ "$PPID" = "${SLICELAB_KERNEL-}" ] && [ -c /dev/stdin ]; }

# end_with_parent stops the program that this script becomes once its parent is gone.
end_with_parent() {
	kill -0 "$PPID" 2>/dev/null || return 0 # another user's process would seem to be gone
	{
		while kill -0 "$PPID"; do
			kill -0 $$ || exit
			sleep 2
		done
		kill $$
	} >/dev/null 2>&1 &
}
