package request

// Claim is a sentence of a write-up, and whether it was true in this run.
type Claim struct {
	Text  string `json:"text"`
	Holds bool   `json:"holds"`
}
