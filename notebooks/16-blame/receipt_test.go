package shop

import "testing"

func TestReceipt(t *testing.T) {
	var r Receipt
	r.Write([]byte("pan 30"))
	if got := string(r.Lines[0]); got != "pan 30" {
		t.Errorf("the first line is %q", got)
	}
}
