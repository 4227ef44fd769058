//go:build !slicelab_cell

package kernelext

// This file lets an ordinary program print text with nothing installed. Set-up
// leaves it out of the kernel's copy of the library, because its imports would
// double the time that every cell spends linking.

import (
	"context"
	"slices"

	"github.com/slicelab/slicelab/internal/answer"
	"github.com/slicelab/slicelab/internal/export"
	"github.com/slicelab/slicelab/internal/query"
)

func init() {
	answerHere = func(q query.Query) (string, bool, error) {
		if slices.ContainsFunc(q.SaveAs, func(path string) bool { return export.IsPicture(export.FormatOf(path)) }) {
			return "", false, nil
		}
		text, err := answerAsText(q)
		return string(text), true, err
	}
}

func answerAsText(q query.Query) ([]byte, error) {
	result, err := answer.To(context.Background(), q)
	for _, path := range q.SaveAs {
		if err == nil {
			err = export.Save(result, q.Look, path, nil)
		}
	}
	if err != nil || q.Quiet {
		return nil, err
	}
	return export.Encode(result, q.Look, "text", nil)
}
