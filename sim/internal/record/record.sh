#!/usr/bin/env bash
# Rewrites sim/testdata/appends.tsv.gz from the Go installations given as arguments.
set -euo pipefail
cd "$(dirname "$0")"
for goroot in "$@"; do
	for arch in amd64 386; do
		GOROOT=$goroot GOARCH=$arch GOENV=off GOFLAGS='' GO111MODULE=off GOTOOLCHAIN=local CGO_ENABLED=0 \
			"$goroot/bin/go" run main.go 40
	done
done | gzip -9n >../../testdata/appends.tsv.gz
