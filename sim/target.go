package sim

import (
	"cmp"
	"fmt"
	"math"
	"runtime"
	"strings"
)

// Target is a Go release on an architecture. Arch may be anything that
// [ParseArch] reads.
type Target struct {
	Go   Release `json:"go"`
	Arch string  `json:"arch"`
}

type machine struct {
	name     string
	word     int64
	maxAlloc int64
	since    Release
}

var machines = []machine{
	{"amd64", 8, 1 << 48, Oldest},
	{"arm64", 8, 1 << 48, Oldest},
	{"386", 4, 1<<32 - 1, Oldest},
	{"arm", 4, 1<<32 - 1, Oldest},
	{"loong64", 8, 1 << 48, 19},
	{"mips", 4, 1<<31 - 1, Oldest},
	{"mipsle", 4, 1<<31 - 1, Oldest},
	{"mips64", 8, 1 << 48, Oldest},
	{"mips64le", 8, 1 << 48, Oldest},
	{"ppc64", 8, 1 << 48, Oldest},
	{"ppc64le", 8, 1 << 48, Oldest},
	{"riscv64", 8, 1 << 48, 14},
	{"s390x", 8, 1 << 48, Oldest},
	{"wasm", 8, 1 << 32, Oldest},
}

var aliases = map[string]string{
	"x86_64": "amd64", "x86-64": "amd64", "x64": "amd64", "aarch64": "arm64",
	"x86": "386", "i386": "386", "i686": "386", "loongarch64": "loong64",
	"armv6l": "arm", "armv7": "arm", "armv7l": "arm", "armhf": "arm",
}

// Host returns the release and architecture of the running program.
func Host() Target {
	_, version, _ := strings.Cut(runtime.Version(), "go1.")
	minor, _ := cutDigits(version)
	release, err := ParseRelease("1." + minor)
	if err != nil {
		release = Newest + 1 // a development build with no number
	}
	return Target{Go: release, Arch: runtime.GOARCH}
}

// ParseTarget combines [ParseRelease] and [ParseArch].
func ParseTarget(release, arch string) (Target, error) {
	r, err := ParseRelease(release)
	if err != nil {
		return Target{}, err
	}
	a, err := ParseArch(arch)
	if err != nil {
		return Target{}, err
	}
	return Target{Go: r, Arch: a}, nil
}

// ParseArch returns the GOARCH for a name in any letter case, or for a common
// alias such as "x86_64" or "aarch64".
func ParseArch(s string) (string, error) {
	if m := (Target{Arch: s}).machine(); m.name != "" {
		return m.name, nil
	}
	return "", fmt.Errorf("unknown architecture %q: use one of %s", s, strings.Join(Architectures(), ", "))
}

// Architectures lists every GOARCH of the gc compiler.
func Architectures() []string {
	names := make([]string, len(machines))
	for i, m := range machines {
		names[i] = m.name
	}
	return names
}

var noMachine machine

func (t Target) machine() *machine {
	for i := range machines {
		if machines[i].name == t.Arch {
			return &machines[i]
		}
	}
	name := strings.ToLower(strings.TrimSpace(t.Arch))
	if name = cmp.Or(aliases[name], name); name != t.Arch {
		return Target{Arch: name}.machine()
	}
	return &noMachine
}

// Canonical returns the target with its architecture named as GOARCH names it,
// which is how every result holds it. It fails if the target cannot be modelled.
func (t Target) Canonical() (Target, error) { return t.renamed(), t.check() }

func (t Target) renamed() Target { return Target{t.Go, cmp.Or(t.machine().name, t.Arch)} }

func (t Target) check() error {
	if _, err := ParseArch(t.Arch); err != nil {
		return err
	}
	return t.Go.check()
}

// WordSize is the size in bytes of a pointer and of an int.
func (t Target) WordSize() int64 { return t.machine().word }

// MaxAlloc is the largest allocation, in bytes, that the runtime attempts.
func (t Target) MaxAlloc() int64 { return t.machine().maxAlloc }

// MaxInt is the largest int, and so the largest len or cap.
func (t Target) MaxInt() int64 {
	if t.WordSize() == 4 {
		return math.MaxInt32
	}
	return math.MaxInt64
}

// Assumed reports whether no known toolchain stands behind the rules: the
// release is later than [Newest], or earlier than its port to the architecture.
func (t Target) Assumed() bool { return t.Go > Newest || t.Go < t.machine().since }

// String returns "Go 1.26 amd64", followed by "(assumed)" where that applies.
func (t Target) String() string {
	name := "Go " + t.Go.String() + " " + t.renamed().Arch
	if t.Assumed() {
		name += " (assumed)"
	}
	return name
}
