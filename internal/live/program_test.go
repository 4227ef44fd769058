package live

import (
	"reflect"
	"strings"
	"testing"
)

// After a torn read, any number can stand where an interface has its type.
func TestOnlyRealTypesAreTakenForTypes(t *testing.T) {
	m, found := ThePointerMaps(), map[reflect.Type]bool{}
	for addr := m.program.types - 64; addr < m.program.data; addr += word {
		typ := m.TypeIn(reflect.TypeFor[any](), addr)
		if typ == nil {
			continue
		}
		found[typ] = true
		isSound := typ.Kind() > reflect.Invalid && typ.Kind() <= reflect.UnsafePointer &&
			typ.Size()%uintptr(typ.Align()) == 0
		if !isSound || typ.String() == "" || !strings.Contains(typ.String(), typ.Name()) {
			t.Errorf("%#x is taken for a %v", addr, typ.Kind())
		}
	}
	for _, v := range []any{1, "", t, *m, struct{}{}, [0]func(){}, map[string][]int{}, struct {
		aFieldWhoseLongNameMakesTheNameOfTheTypeNeedTwoBytesForItsLength,
		anotherFieldWhoseNameIsLongEnoughToHelpWithThat, andAThirdOne int
	}{}} {
		if !found[reflect.TypeOf(v)] {
			t.Errorf("%T is not taken for a type", v)
		}
	}
	for _, wild := range []uintptr{0, 7, 1 << 20, ^uintptr(0) / 3, ^uintptr(0)} {
		if typ := m.TypeIn(reflect.TypeFor[error](), wild); typ != nil {
			t.Errorf("%#x is taken for the methods of a %v", wild, typ)
		}
	}
}

func TestGlobalsAreWholeWords(t *testing.T) {
	for _, s := range ThePointerMaps().Globals {
		if s.Start%word != 0 || s.Size%word != 0 || s.Size == 0 {
			t.Errorf("%+v", s)
		}
	}
}
