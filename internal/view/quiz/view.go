package quiz

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/view"
	"github.com/slicelab/slicelab/internal/view/explain"
	"github.com/slicelab/slicelab/internal/view/internal/describe"
)

func document(results []Result, look view.Look) (doc.Doc, error) {
	r := results[0]
	picture, err := r.heldBack.Doc(look)
	if err != nil {
		return doc.Doc{}, err
	}
	d := doc.Doc{Label: picture.Label, Data: picture.Data}
	fold, question, explanation := &doc.Fold{Summary: "Answer"}, paragraphs(r.Question), paragraphs(r.Explanation)
	if len(question) > 0 {
		d.Title = question[0].Text
		d.Add(question[1:]...)
	}
	if a := r.Append; a != nil {
		if d.Title == "" {
			d.Title = capQuestion(*a)
		} else { // the author's words need not give the numbers that the answer is marked by
			d.Add(
				doc.Block{
					Code: fmt.Sprintf("%s: len %d, cap %d, append %d", describe.Slice(a.Elem), a.OldLen, a.OldCap,
						a.Add),
				},
			)
		}
		fold.Quiz = capQuiz(*a)
		fold.Blocks = append([]doc.Block{{Heading: "cap " + doc.Number(a.Cap)}}, explanation...)
	} else {
		d.Title, fold.Quiz = cmp.Or(d.Title, "What does this print?"), outputQuiz(*r.Run)
		d.Add(doc.Block{Code: strings.Join(doc.SourceLines(strings.TrimLeft(r.Run.Code, "\n")), "\n")})
		fold.Blocks = slices.Concat([]doc.Block{{Heading: "It prints"}, {Code: fold.Quiz.Right[0]}}, explanation,
			[]doc.Block{{Heading: picture.Title}})
		if i := slices.IndexFunc(picture.Blocks, func(b doc.Block) bool { return b.Heading == "Output" }); i >= 0 {
			picture.Blocks = slices.Delete(picture.Blocks, i, i+2) // the answer has just given it
		}
	}
	fold.Blocks = append(fold.Blocks, picture.Blocks...)
	d.Add(doc.Block{Fold: fold})
	return d, nil
}

func paragraphs(text string) (blocks []doc.Block) {
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" {
			blocks = append(blocks, doc.Block{Text: line})
		}
	}
	return blocks
}

func capQuestion(a explain.Result) string {
	return doc.Sprintf("Append %s to a %s of len %d, cap %d. What is its cap now?", doc.Count(a.Add, "element"),
		describe.Slice(a.Elem), a.OldLen, a.OldCap)
}

// capQuiz has a hint for each number that a reader reaches by stopping a step short.
func capQuiz(a explain.Result) *doc.Quiz {
	is := map[int64][]string{}
	is[a.Need] = append(is[a.Need], "the new len")
	if a.OldCap > 0 {
		is[a.OldCap] = append(is[a.OldCap], "the old cap, which is too small")
		is[2*a.OldCap] = append(is[2*a.OldCap], "twice the old cap")
	}
	if a.Bytes > 0 {
		is[a.Guess] = append(is[a.Guess], "the first guess, before its bytes are rounded up to a block")
	}
	for _, other := range a.Elsewhere { // a learner means this last of all
		if is[other.Cap] == nil {
			is[other.Cap] = []string{"what " + describe.SliceIn[other.Place] + " gets; this one is on the heap"}
		}
	}
	delete(is, a.Cap)
	hints := map[string]string{}
	for n, what := range is {
		hints[fmt.Sprint(n)] = doc.Number(n) + " is " + doc.List(what) + "."
	}
	return &doc.Quiz{Prompt: "Your answer", Number: true, Right: []string{fmt.Sprint(a.Cap)}, Hints: hints}
}

func outputQuiz(r Run) *doc.Quiz {
	printed := r.Stdout
	quiz := &doc.Quiz{Prompt: "The output, or “panic”", Right: []string{printed + r.Panic}}
	if r.Stamped {
		quiz.Prompt = "The output, without log's date and time, or “panic”"
	}
	if r.Panic != "" {
		quiz.Right = append(quiz.Right, printed+"\npanic", "panic", "Panic")
	} else {
		quiz.Hints = map[string]string{"panic": "It does not panic."}
	}
	return quiz
}
