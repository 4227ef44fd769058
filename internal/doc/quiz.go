package doc

// Quiz keeps a [Fold] shut until the reader has given an answer, and marks that.
// Spacing does not count in an answer, and letter case does.
type Quiz struct {
	Prompt string `json:"prompt"`
	// Number is set where the answer is one: commas and a leading word are then passed over.
	Number bool     `json:"number,omitempty"`
	Right  []string `json:"right"`
	// Hints say, by wrong answer, what the reader may have been thinking of.
	Hints map[string]string `json:"hints,omitempty"`
}
