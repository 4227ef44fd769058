#!/usr/bin/env bash
# Records real appends with the Go installations given as arguments. Their
# releases' rows in sim/testdata are added or replaced, and all others stay.
# If anything fails, the table is left as it was.
set -euo pipefail
[ $# -gt 0 ] || { echo "usage: record.sh GOROOT..." >&2; exit 2; }
here=$(cd "$(dirname "$0")" && pwd)
table=$here/../../testdata/appends.tsv.gz
work=$(mktemp -d "$here/../../testdata/.recording.XXXXXX") # beside the table, so that mv is atomic
trap 'rm -rf "$work"' EXIT

gzip -dc "$table" >"$work/rows"
for goroot in "$@"; do
	goroot=$(cd "$goroot" && pwd)
	for arch in amd64 386; do
		GOROOT=$goroot GOARCH=$arch GOENV=off GOFLAGS='' GO111MODULE=off GOTOOLCHAIN=local CGO_ENABLED=0 \
			"$goroot/bin/go" run "$here/main.go" 40
	done >"$work/new"
	release=$(grep -Eom1 '^go1\.[0-9]+' "$work/new") || { echo "$goroot is not a numbered release" >&2; exit 1; }
	awk -v same="^${release}[^0-9]" '$0 !~ same' "$work/rows" | cat - "$work/new" >"$work/merged"
	mv "$work/merged" "$work/rows"
done
LC_ALL=C sort -s -t. -k2,2n "$work/rows" | gzip -9n >"$work/table"
mv "$work/table" "$table"
