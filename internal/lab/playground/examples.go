package playground

import "github.com/slicelab/slicelab/internal/doc"

// examples are the programs of the tab for sharing, which starts on the first.
var examples = []doc.Example{
	{Name: "Append to a part", Value: `s := []int{1, 2, 3, 4}
t := s[1:3]
t = append(t, 9)
fmt.Println(s, t)`},
	{Name: "A third index", Value: `s := []int{1, 2, 3, 4}
t := s[1:3:3]
t = append(t, 9)
fmt.Println(s, t)`},
	{Name: "Two appends", Value: `base := append(make([]string, 0, 4), "usr")
bin := append(base, "bin")
lib := append(base, "lib")
fmt.Println(bin, lib)`},
	{Name: "In a function", Value: `func add(s []int, x int) {
	s = append(s, x)
}

s := make([]int, 0, 4)
add(s, 1)
fmt.Println(s, s[:1])`},
	{Name: "On the stack", Value: `var a []int
a = append(a, 1)
b := append(a, 2)
c := append(a, 3)
fmt.Println(b[1], c[1])`},
	{Name: "Growing", Value: `var s []int
for i := 0; i < 9; i++ {
	s = append(s, i)
}
fmt.Println(len(s), cap(s))`},
	{Name: "Delete", Value: `s := []int{10, 20, 30}
t := slices.Delete(s, 0, 1)
fmt.Println(s, t)`},
	{Name: "Rows", Value: `row := []int{0, 0, 0}
grid := [][]int{row, row}
grid[0][1] = 7
grid[1] = slices.Clone(grid[1])
grid[1][2] = 8
fmt.Println(grid)`},
	{Name: "Strings", Value: `word := "héllo"
end := word[3:]
b := []byte(word)
b[0] = 'j'
fmt.Println(word, end, string(b))`},
	{Name: "An exercise", Value: `// Fix without, so that it leaves s alone.
func without(s []int, i int) []int {
	return append(s[:i], s[i+1:]...)
}

s := []int{1, 2, 3}
t := without(s, 0)
fmt.Println(s, t)
// Output: [1 2 3] [2 3]`},
}
