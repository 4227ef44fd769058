package jupyter

import (
	"fmt"
	"net"
	"path/filepath"
	"testing"

	"github.com/slicelab/slicelab/internal/testenv"
)

func TestAddressIsGivenOnlyWhileTheServerListens(t *testing.T) {
	record := filepath.Join(t.TempDir(), "jpserver.json")
	if address, err := liveAddress(t.Context(), record); err == nil {
		t.Errorf("%s with no record", address)
	}

	listener := testenv.Must(net.Listen("tcp", "127.0.0.1:0"))
	_, port, _ := net.SplitHostPort(listener.Addr().String())
	testenv.WriteFile(t, record, fmt.Sprintf(`{"hostname": "0.0.0.0", "port": %s, "base_url": "/user/", "token": "a&b"}`, port))
	want := "http://127.0.0.1:" + port + "/user/?token=a%26b"
	if address, err := liveAddress(t.Context(), record); address != want {
		t.Errorf("address = %q, %v; want %s", address, err, want)
	}

	if err := listener.Close(); err != nil {
		t.Fatal(err)
	}
	if address, err := liveAddress(t.Context(), record); err == nil {
		t.Errorf("%s with a record and no listener", address)
	}
}
