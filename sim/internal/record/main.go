// Record prints seeded real appends as rows of
// go, arch, type, size, pointers, len, cap, add and newcap. Calls on a bytes.Buffer
// and a strings.Builder follow, with the method as their type.
// It keeps to the language and library of Go 1.12, so that every modelled
// release can run it. Its argument is the number of rows per type.
package main

import (
	"bytes"
	"fmt"
	"log"
	"math/rand"
	"os"
	"reflect"
	"runtime"
	"strconv"
	"strings"
)

// Storing a slice here puts it on the heap.
var escaped interface{}

var kinds = []struct {
	pointers int
	grow     func(length, capacity, add int)
}{
	{0, func(l, c, n int) { escaped = append(make([]struct{}, l, c), make([]struct{}, n)...) }},
	{0, func(l, c, n int) { escaped = append(make([]byte, l, c), make([]byte, n)...) }},
	{0, func(l, c, n int) { escaped = append(make([]int, l, c), make([]int, n)...) }},
	{0, func(l, c, n int) { escaped = append(make([][7]byte, l, c), make([][7]byte, n)...) }},
	{0, func(l, c, n int) { escaped = append(make([][11]int16, l, c), make([][11]int16, n)...) }},
	{0, func(l, c, n int) { escaped = append(make([][16381]int16, l, c), make([][16381]int16, n)...) }},
	{1, func(l, c, n int) { escaped = append(make([]*int, l, c), make([]*int, n)...) }},
	{1, func(l, c, n int) { escaped = append(make([]string, l, c), make([]string, n)...) }},
	{1, func(l, c, n int) { escaped = append(make([][3]*int, l, c), make([][3]*int, n)...) }},
	{1, func(l, c, n int) { escaped = append(make([][33]string, l, c), make([][33]string, n)...) }},
}

func main() {
	rows, err := strconv.Atoi(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	random := rand.New(rand.NewSource(1))
	for _, kind := range kinds {
		kind.grow(0, 0, 0)
		elem := reflect.TypeOf(escaped).Elem()
		most := 1<<20/(int(elem.Size())+1) + 1
		for printed := 0; printed < rows; printed++ {
			capacity := random.Intn(1<<uint(random.Intn(15))) % most
			length, add := capacity, 1
			if printed%2 == 1 {
				length = random.Intn(capacity + 1)
				add = capacity - length + 1 + random.Intn(capacity*3/2+2)
			}
			kind.grow(length, capacity, add)
			printRow(elem.String(), elem.Size(), kind.pointers, length, capacity, add, reflect.ValueOf(escaped).Cap())
		}
	}
	recordCalls(random, 2*rows, "bytes.Buffer", func() writer { return new(bytes.Buffer) })
	recordCalls(random, 2*rows, "strings.Builder", func() writer { return new(strings.Builder) })
}

func printRow(typ string, size uintptr, pointers, length, capacity, add, newCap int) {
	fmt.Printf("%s\t%s\t%s\t%d\t%d\t%d\t%d\t%d\t%d\n", runtime.Version(), runtime.GOARCH, typ, size, pointers, length,
		capacity, add, newCap)
}

type writer interface {
	Write([]byte) (int, error)
	Grow(int)
	Len() int
	Cap() int
}

func recordCalls(random *rand.Rand, rows int, name string, fresh func() writer) {
	w := fresh()
	for printed := 0; printed < rows; printed++ {
		if w.Cap() > 1<<17 || random.Intn(6) == 0 {
			w = fresh()
		}
		length, capacity, method := w.Len(), w.Cap(), ".Write"
		n := capacity - length + random.Intn(2<<uint(random.Intn(12)))
		if random.Intn(2) == 0 {
			method = ".Grow"
			w.Grow(n)
		} else if _, err := w.Write(make([]byte, n)); err != nil {
			log.Fatal(err)
		}
		printRow(name+method, 1, 0, length, capacity, n, w.Cap())
	}
}
