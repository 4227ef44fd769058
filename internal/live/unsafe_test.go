package live

import "testing"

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
