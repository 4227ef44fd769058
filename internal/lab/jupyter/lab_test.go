package jupyter

import (
	"fmt"
	"net"
	"path/filepath"
	"strings"
	"testing"

	"github.com/slicelab/slicelab/internal/testenv"
)

func TestJupytersOwnFlagsReplaceTheDefaults(t *testing.T) {
	for extra, want := range map[string][2]bool{
		"--port-retries=0": {true, true}, "--port 9000": {true, false}, "--ServerApp.port=9000": {true, false}, "--ip=::1 --port=9000": {false, false},
	} {
		args := strings.Join(Server{IP: "127.0.0.1", Port: 8888, Extra: strings.Fields(extra)}.args("private"), " ")
		if got := [2]bool{
			strings.Contains(args, "ip=127.0.0.1"),
			strings.Contains(args, "port=8888"),
		}; got != want ||
			!strings.HasSuffix(args, extra) {
			t.Errorf("with %s: %s", extra, args)
		}
	}
}

func TestAddressIsGivenOnlyWhileTheServerListens(t *testing.T) {
	record := filepath.Join(t.TempDir(), "jpserver.json")
	if address, err := liveAddress(record); err == nil {
		t.Errorf("%s with no record", address)
	}

	listener := testenv.Must(net.Listen("tcp", "127.0.0.1:0"))
	_, port, _ := net.SplitHostPort(listener.Addr().String())
	testenv.WriteFile(
		t,
		record,
		fmt.Sprintf(`{"hostname": "0.0.0.0", "port": %s, "base_url": "/user/", "token": "a&b"}`, port),
	)
	want := "http://127.0.0.1:" + port + "/user/?token=a%26b"
	if address, err := liveAddress(record); address != want {
		t.Errorf("address = %q, %v; want %s", address, err, want)
	}

	if err := listener.Close(); err != nil {
		t.Fatal(err)
	}
	if address, err := liveAddress(record); err == nil {
		t.Errorf("%s with a record and no listener", address)
	}
}
