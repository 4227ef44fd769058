#!/bin/sh
# The slicelab kernel finds this ahead of the real go command. It speeds up the
# two calls that gonb makes for each cell, and passes all others on unchanged.

# go get asks the network, which is needed only if an import is missing.
get_if_missing() {
	"$SLICELAB_GO" list -deps ${1:+-test} >/dev/null 2>&1 && return
	# With this, it keeps to the library's versions of the modules that both use.
	"$SLICELAB_GO" mod edit -require=github.com/slicelab/slicelab@v0.0.0
	"$SLICELAB_GO" get "$@"
}

if [ -n "${GONB_TMP_DIR-}" ] && [ . -ef "$GONB_TMP_DIR" ]; then
	case "$*" in
	get)
		: >.get-wanted # most builds succeed without
		exit
		;;
	"get -t")
		get_if_missing -t
		exit
		;;
	"build -o "*)
		# Stack traces do not use the symbol table, and a short build need not collect garbage.
		shift
		case "${GOFLAGS-}" in *-ldflags*) ;; *) set -- -ldflags=-s "$@" ;; esac
		set -- -tags=slicelab_cell "$@" # kernelext then leaves the drawing to the picture server
		export GOGC=off GOMEMLIMIT=1GiB
		if [ -e .get-wanted ]; then
			rm .get-wanted
			"$SLICELAB_GO" build "$@" 2>/dev/null && exit
			get_if_missing || exit
		fi
		exec "$SLICELAB_GO" build "$@"
		;;
	esac
fi
exec "$SLICELAB_GO" "$@"
