// Record prints seeded real appends as rows of
// go, arch, type, size, pointers, len, cap, add and newcap.
// It keeps to the language and library of Go 1.12, so that every modelled
// release can run it. Its argument is the number of rows per type.
package main

import (
	"fmt"
	"log"
	"math/rand"
	"os"
	"reflect"
	"runtime"
	"strconv"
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
			fmt.Printf("%s\t%s\t%v\t%d\t%d\t%d\t%d\t%d\t%d\n", runtime.Version(), runtime.GOARCH,
				elem, elem.Size(), kind.pointers, length, capacity, add, reflect.ValueOf(escaped).Cap())
		}
	}
}
