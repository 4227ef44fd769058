#!/bin/sh
# The slicelab kernel finds this ahead of the real go command. It speeds up the
# two calls that gonb makes for each cell, and passes all others on unchanged.
if [ -n "${GONB_TMP_DIR-}" ] && [ . -ef "$GONB_TMP_DIR" ]; then
	case "$*" in
	get | "get -t")
		# go get asks the network, which is needed only if an import is missing.
		"$SLICELAB_GO" list -deps ${2:+-test} >/dev/null 2>&1 && exit
		# With this, it keeps to the library's versions of the modules that both use.
		"$SLICELAB_GO" mod edit -require=github.com/slicelab/slicelab@v0.0.0
		;;
	"build -o $GONB_TMP_DIR/"*)
		# Stack traces do not use the symbol table, and a short build need not collect garbage.
		shift
		case "${GOFLAGS-}" in *-ldflags*) ;; *) set -- -ldflags=-s "$@" ;; esac
		GOGC=off GOMEMLIMIT=1GiB exec "$SLICELAB_GO" build "$@"
		;;
	esac
fi
exec "$SLICELAB_GO" "$@"
