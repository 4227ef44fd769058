package load

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// TestFlags are the flags of a go test command, sorted by who reads them.
type TestFlags struct {
	Build  []string // for the go command, as -tags=x
	Binary []string // for the test binary, as -test.run=X
	Custom []string // the tests' own flags, and what follows -args; they go last
}

var (
	buildSwitches = strings.Fields("a asan buildvcs linkshared modcacherw msan race trimpath")
	buildValues   = strings.Fields("asmflags buildmode compiler gccgoflags gcflags installsuffix ldflags " +
		"mod modfile p pgo pkgdir tags toolexec")
	binarySwitches = strings.Fields("artifacts benchmem failfast fullpath short v")
	binaryValues   = strings.Fields(`bench benchtime blockprofile blockprofilerate count cpu cpuprofile list memprofile
		memprofilerate mutexprofile mutexprofilefraction outputdir parallel run shuffle skip timeout trace`)
	// These only add to what go test reports.
	idleSwitches = strings.Fields("cover json work x")
	idleValues   = strings.Fields("covermode coverpkg coverprofile vet")
	refused      = strings.Fields("C c exec fuzz fuzzminimizetime fuzztime n o overlay")
)

// SplitTestFlags reads flags as go test does.
func SplitTestFlags(args []string) (flags TestFlags, err error) {
	for len(args) > 0 {
		arg := args[0]
		args = args[1:]
		flag := strings.TrimPrefix(strings.TrimLeft(arg, "-"), "test.")
		name, _, hasValue := strings.Cut(flag, "=")
		in := func(lists ...[]string) bool { return slices.Contains(slices.Concat(lists...), name) }
		switch {
		case !strings.HasPrefix(arg, "-"):
			if len(flags.Custom) == 0 {
				return flags, fmt.Errorf("%q is not a flag of go test: packages go before the --", arg)
			}
			flags.Custom = append(flags.Custom, arg)
			continue
		case name == "args":
			flags.Custom = append(flags.Custom, args...)
			return flags, nil
		case in(refused):
			return flags, fmt.Errorf("go test's -%s cannot be used here: slicelab builds and runs the tests itself",
				name)
		case in(buildValues, binaryValues, idleValues) && !hasValue:
			if len(args) == 0 {
				return flags, fmt.Errorf("go test's -%s needs a value", name)
			}
			flag, args = flag+"="+args[0], args[1:]
		}
		switch {
		case in(buildSwitches, buildValues):
			flags.Build = append(flags.Build, "-"+flag)
		case in(binarySwitches, binaryValues):
			flags.Binary = append(flags.Binary, "-test."+flag)
		case !in(idleSwitches, idleValues):
			flags.Custom = append(flags.Custom, arg)
		}
	}
	return flags, nil
}

// Value returns the last value given to a flag of the test binary, such as "run".
func (f TestFlags) Value(name string) (value string) {
	for _, flag := range f.Binary {
		if v, ok := strings.CutPrefix(flag, "-test."+name+"="); ok {
			value = v
		}
	}
	return value
}

// Without returns the flags less some of those for the test binary.
func (f TestFlags) Without(names ...string) TestFlags {
	f.Binary = slices.DeleteFunc(slices.Clone(f.Binary), func(flag string) bool {
		return slices.Contains(names, flagName(flag))
	})
	return f
}

func flagName(flag string) string {
	name, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimLeft(flag, `'"-`), "test."), "=")
	return strings.TrimRight(name, `'"`)
}

var goflagsWord = regexp.MustCompile(`'[^']*'|"[^"]*"|\S+`)

// splitGOFLAGS leaves in GOFLAGS only what is for a build. A test binary does not
// read it, and coverage or another form of output would spoil slicelab's own builds.
func (m *Module) splitGOFLAGS() error {
	var kept, forTests []string
	for _, word := range goflagsWord.FindAllString(m.env.GOFLAGS, -1) {
		if name := flagName(word); slices.Contains(
			slices.Concat(binarySwitches, binaryValues, idleSwitches, idleValues),
			name,
		) {
			forTests = append(forTests, strings.Trim(word, `'"`))
		} else {
			kept = append(kept, word)
		}
	}
	if forTests == nil {
		return nil
	}
	flags, err := SplitTestFlags(forTests)
	if err != nil {
		return fmt.Errorf("GOFLAGS: %w", err)
	}
	// With the space it is not empty, which would bring back what go env -w has set.
	m.testFlags, m.Env = flags.Binary, append(slices.Clip(m.Env), "GOFLAGS= "+strings.Join(kept, " "))
	return nil
}

// WithGOFLAGS puts the test flags of GOFLAGS before those that were given, as go test does.
func (m *Module) WithGOFLAGS(given TestFlags) TestFlags {
	given.Binary = slices.Concat(m.testFlags, given.Binary)
	return given
}

// hasFlag reports whether the user has given a build flag, here or in GOFLAGS.
func (m *Module) hasFlag(name string) bool {
	return slices.ContainsFunc(append(goflagsWord.FindAllString(m.env.GOFLAGS, -1), m.BuildFlags...),
		func(flag string) bool { return flagName(flag) == name })
}
