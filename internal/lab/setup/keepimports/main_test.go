package main

import "testing"

func TestOnlyPackagesAreUsed(t *testing.T) {
	got := string(exportedUses([]byte(`package main
var global struct{ n int }
func main() {
	local := global
	fmt.println(local.n, global.n, "strings.cut", os.Args, C.malloc)
	kernelext.growth[int](2000)
}`)))
	if want := "\t_ = fmt.Println\n\t_ = kernelext.Growth\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
