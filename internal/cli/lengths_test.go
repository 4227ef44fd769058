package cli

import (
	"slices"
	"strings"
	"testing"

	"github.com/slicelab/slicelab/internal/testenv"
	"github.com/slicelab/slicelab/sim"
)

func parseFile(text, column string) (lengths, error) {
	if column != "" {
		return parseColumn(text, column)
	}
	return parseList(text)
}

func TestLengthsAsPeopleSaveThem(t *testing.T) {
	for column, files := range map[string][]string{
		"": {"3\n10\n1000", "3\r\n\r\n10\r\n1,000\r\n", "3\r10\r1e3", " 3  10 1000 ", "3,10,1000", "3, 10,\n1000,\n", "3 10\n1000", "[3 10 1000]", "[3,10,1000]", "[3, 10, 1,000]", "[\n 3,\n 10,\n 1000\n]\n",
			"length\n3\n10\n1000", "slice length\n3.0\n10.00\n1000.0", "\"len\"\n\"3\"\n\"10\"\n\"1,000\"", "长度;\n3;\n10;\n;\n1000;"},
		"Length": {"id,length\n1,3\n2,10\n3,1000", "id; LENGTH ;note\n1;3;a,b\n;;\n2;10;\n3;1000;c", "a\tb\tlength\nx\t\t3\n\t\t10\nz\tz\t1000",
			"\"id\", \"length\"\n\"a, b\",\"3\"\n2,10.0\n3,\"1,000\"",
			"Orders of 2024\n\nid,length\n1,3\n2,10\n3,1000", "Length\nby \"order\"; all\nid,length\n1,3\n2,10\n3,1000",
			"# columns: id, length, note\nlength,id\n3,1\n10,2\n1000,3", "Report;;\n;;\n#;length;x\n#1;3;\n#2;10;\n" +
				"#3;1000;",
			"sep=;\r\nid;length\r\n1;3\r\n2;10\r\n3;1000", "note,length\n\"a;b\",3\n\"c\td\",10\n\"e\nf\",1000",
			"\"a;b\",length\nx,3\ny,10\nz,1000", "# the length of each\nlength\n3\n10\n1,000", " length \n3\n10\n1000", "id  length \n 1  3\n 2  10\n 3  1000"},
		"2": {"      7 3\n     12 10\n      1 1000\n", "1,3\n2,10\n3,1000", "id,length\n1,3\n2,10\n3,1000", "a,3\nb,10\nc,1000",
			"sep=;\na;3\nb;10\nc;1000", "a\t3\nb\t10\nc\t1,000", "a,3\n\"b;c\",10\nd;e,1000"},
	} {
		for _, text := range files {
			if got, err := parseFile(text, column); err != nil || !slices.Equal(got, lengths{3, 10, 1000}) {
				t.Errorf("column %q of %q: %v, %v", column, text, got, err)
			}
		}
	}
}

func TestAmbiguousLengthsNameTheirLine(t *testing.T) {
	for _, c := range []struct{ text, column, cause string }{
		{"id,length\n1,3\n2,10", "", `line 2: this is a table: choose the lengths with --column, from "id,length"`},
		{"name,length\nada,3", "", "line 2: this is a table"},
		{"1,3\n2,10", "", `line 2: "2,10" is a row of a table`},
		{"      7 3\n     12 10\n", "", `line 2: "12 10" is a row of a table`},
		{"5\n1 000\n", "", `line 2: "1 000" may be one length or several`},
		{"5\n\n1\u202f200\n", "", "line 3"},
		{"20 1 000 7", "", "may be one length"},
		{"20, 1 200", "", "may be one length"},
		{"5\n3,0", "", `line 2: "3,0" may be one`},
		{"5\n1,200", "", "line 2"},
		{"5\n1.000", "", "line 2: 1.000 may be 1 or 1000"},
		{"5\n3.5", "", `line 2: "3.5" as a length`},
		{"1O\n3", "", `line 1: "1O" as a length`},
		{"a,b\n1,2", "c", `there is no column "c" in the table that starts "a,b`},
		{"a,b\n1,2", "3", `there is no column "3"`},
		{"a,A\n1,2", "a", "two columns"},
		{"a,b\n1,2\n2,1,000", "b", "line 3: the first row has 2 columns, and this one has 3"},
		{"Title\n\na,b\n1,n/a\n2,3", "b", `line 4: "n/a" as a length`},
		{"a,b\n1,n/a\n2,3", "2", `line 2: "n/a" as a length`},
		{"b,a\n1,\"x\n2,y\n", "b", "line 2"},
		{strings.Repeat(",", 2*maxRowBytes), "b", "the limit"},
		{"a,b\n1,\n", "b", "line 2: the length is missing"},
		{"a,b\n1,3\n2,4\n3,5\nSumme,12", "b", `"Summe,12", may be the total`},
		{"a,b\n1,\"2\n", "b", "line 2"},
		{strings.Repeat("1,", 3*sim.MaxLengths), "", "the limit"},
		{strings.Repeat("1\n", sim.MaxLengths+1), "", "line 1000001: there are more than"},
	} {
		_, err := parseFile(c.text, c.column)
		testenv.WantError(t, err, c.cause)
	}
}
