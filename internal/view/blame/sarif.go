package blame

import (
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/bug"
	"github.com/slicelab/slicelab/internal/bug/cure"
	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/kernelext/blame"
)

type object = map[string]any

// SARIF returns a result as SARIF 2.1.0, with each fix as a fix. Notes are left out.
func SARIF(r blame.Result, version string) ([]byte, error) {
	var kinds []string
	rules, results := []object{}, []object{}
	for _, f := range r.Findings {
		if !slices.Contains(kinds, f.Kind) {
			kinds, rules = append(kinds, f.Kind), append(rules, rule(f.Kind))
		}
		file, symptom := artifact(r, f.File), strings.TrimSuffix(symptom(r, f), ":")
		if f.Array != nil {
			symptom = strings.TrimSuffix(symptom, ".") + ". " + caption(f)
		}
		results = append(results, object{
			"ruleId":    f.Kind,
			"ruleIndex": slices.Index(kinds, f.Kind),
			"level":     map[bool]string{false: "error", true: "warning"}[f.Latent],
			"message":   message(reason(f) + " " + strings.TrimSuffix(symptom, ".") + ". Write " + firstChange(f.Site)),
			"locations": []object{
				{"physicalLocation": object{"artifactLocation": file, "region": object{"startLine": f.Line}}},
			},
			"fixes": []object{{
				"description":     message("Write " + firstChange(f.Site)),
				"artifactChanges": []object{{"artifactLocation": file, "replacements": replacements(f.Diff)}},
			}},
		})
	}
	data, err := json.MarshalIndent(object{
		"$schema": "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
		"version": "2.1.0",
		"runs": []object{{
			"tool":        object{"driver": object{"name": "slicelab", "version": version, "rules": rules}},
			"invocations": []object{{"executionSuccessful": r.StoppedAfter == 0}},
			"columnKind":  "unicodeCodePoints",
			"results":     results,
		}},
	}, "", "  ")
	return append(data, '\n'), err
}

// rule has each text that GitHub's code scanning requires.
func rule(kind string) object {
	text := fmt.Sprintf(bug.Named(kind).Sites[kind], "a slice")
	text = strings.ToUpper(text[:1]) + text[1:]
	return object{
		"id":               kind,
		"shortDescription": message("Slices share a backing array: " + kind),
		"fullDescription":  message(text),
		"help": message(text + " Clip or clone the slice, as the message says. " +
			"If the sharing is meant, end the line with the comment // " + cure.AcceptMark + "."),
	}
}

// message is plain text. In SARIF even that has links in square brackets, and placeholders in braces.
func message(text string) object {
	return object{"text": strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "{", "{{", "}",
		"}}").Replace(doc.OneLine(text))}
}

// artifact names a file from the top of its repository, as code scanning wants it.
func artifact(r blame.Result, file string) object {
	for top := r.Root; top != filepath.Dir(top); top = filepath.Dir(top) {
		if _, err := os.Stat(filepath.Join(top, ".git")); err == nil {
			file, _ = filepath.Rel(top, filepath.Join(r.Root, file)) // both are absolute
			break
		}
	}
	return object{"uri": (&url.URL{Path: filepath.ToSlash(file)}).String(), "uriBaseId": "%SRCROOT%"}
}

// replacements turns each hunk of a diff into one. A region of whole lines does not hold its last line end.
func replacements(diff string) (all []object) {
	for _, hunk := range strings.Split("\n"+diff, "\n@@ -")[1:] {
		first, lines, text := 0, 1, ""
		_, _ = fmt.Sscanf(hunk, "%d,%d", &first, &lines) // a hunk of one line gives no count
		for line := range strings.Lines(hunk) {
			if line[0] == ' ' || line[0] == '+' {
				text += strings.TrimSuffix(line[1:], "\n") + "\n"
			}
		}
		all = append(all, object{
			"deletedRegion":   object{"startLine": first, "endLine": first + lines - 1},
			"insertedContent": object{"text": strings.TrimSuffix(strings.TrimSuffix(text, "\n"), "\r")},
		})
	}
	return all
}
