package quiz

import (
	"fmt"
	"strings"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/view"
	"github.com/slicelab/slicelab/internal/view/explain"
	"github.com/slicelab/slicelab/internal/view/internal/describe"
)

func document(results []Result, look view.Look) (doc.Doc, error) {
	r := results[0]
	explanation, err := r.explanation.Doc(look)
	if err != nil {
		return doc.Doc{}, err
	}
	d := doc.Doc{Label: explanation.Label, Data: explanation.Data}
	fold := &doc.Fold{Summary: "Answer"}
	if r.Append != nil {
		d.Title, fold.Quiz = capQuestion(*r.Append), capQuiz(*r.Append)
		fold.Blocks = []doc.Block{{Heading: "cap " + doc.Number(r.Append.Cap)}}
	} else {
		d.Title, fold.Quiz = "What does this print?", outputQuiz(*r.Run)
		d.Add(doc.Block{Code: strings.Join(doc.SourceLines(strings.TrimLeft(r.Run.Code, "\n")), "\n")})
		fold.Blocks = []doc.Block{{Heading: "It prints"}, {Code: fold.Quiz.Right[0]}, {Heading: explanation.Title}}
	}
	fold.Blocks = append(fold.Blocks, explanation.Blocks...)
	d.Add(doc.Block{Fold: fold})
	return d, nil
}

func capQuestion(a explain.Result) string {
	return fmt.Sprintf("Append %s to a %s of len %s, cap %s. What is its cap now?",
		doc.Count(a.Add, "element"), describe.Slice(a.Elem), doc.Number(a.OldLen), doc.Number(a.OldCap))
}

// capQuiz has a hint for each number that a reader reaches by stopping a step short.
func capQuiz(a explain.Result) *doc.Quiz {
	hints := map[string]string{}
	hint := func(n int64, what string) {
		if n != a.Cap && n > 0 {
			hints[fmt.Sprint(n)] = doc.Number(n) + " is " + what + "."
		}
	}
	hint(2*a.OldCap, "twice the old cap")
	hint(a.Need, "the new len")
	if a.Bytes > 0 {
		hint(a.Guess, "the first guess, before its bytes are rounded up to a block")
	}
	for _, other := range a.Elsewhere {
		hint(other.Cap, "what "+describe.SliceIn[other.Place]+" gets; this one is on the heap")
	}
	return &doc.Quiz{Prompt: "Your answer", Number: true, Right: []string{fmt.Sprint(a.Cap)}, Hints: hints}
}

func outputQuiz(r Run) *doc.Quiz {
	printed := r.Stdout + r.Stderr
	quiz := &doc.Quiz{Prompt: "The output, or “panic”", Right: []string{printed + r.Panic}}
	if r.Panic != "" {
		quiz.Right = append(quiz.Right, printed+"\npanic", "panic", "Panic")
	}
	return quiz
}
