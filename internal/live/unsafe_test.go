package live

import (
	"runtime"
	"testing"
)

func TestReadIsRetriedIfTheStackLeftAndCameBack(t *testing.T) {
	text := []byte("kept")
	var reads []string
	RetryIfStackMoves(func(r *Reader) {
		away := uintptr(0)
		if reads == nil {
			away = 4096
		}
		r.at += away
		read := r.Bytes(AddressOf(&text[0]), len(text))
		r.at -= away
		reads = append(reads, string(read))
	})
	if reads[0] != "" || reads[len(reads)-1] != "kept" {
		t.Errorf("the reads gave %q", reads)
	}
}

//go:noinline
func growStack(frames int) {
	var pad [1024]byte
	if frames > 0 {
		growStack(frames - 1)
	}
	runtime.KeepAlive(&pad)
}

func TestReadIsRetriedIfTheStackGrows(t *testing.T) {
	reads := make(chan []string)
	go func() {
		var got []string
		local := [4]byte{'k', 'e', 'p', 't'}
		RetryIfStackMoves(func(r *Reader) {
			at := AddressOf(&local)
			growStack(200)
			got = append(got, string(r.Bytes(at, len(local))))
		})
		reads <- got
	}()
	if got := <-reads; got[0] != "" || got[len(got)-1] != "kept" {
		t.Errorf("the reads gave %q", got)
	}
}
