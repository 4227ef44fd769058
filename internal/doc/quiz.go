package doc

// Quiz keeps a [Fold] shut until the reader has given an answer, and marks that.
// Output is compared element by element, so spacing counts only where it stands for an empty string.
type Quiz struct {
	Prompt string `json:"prompt"`
	// Number is set where the answer is one: commas and a leading word are then passed over.
	Number bool     `json:"number,omitempty"`
	Right  []string `json:"right"`
	// Hints say, by wrong answer in lower case, what the reader may have been thinking of.
	Hints map[string]string `json:"hints,omitempty"`
}
