package notebook

import (
	"encoding/json"
	"strings"
)

// Output is one output of a cell.
type Output struct {
	Type      string `json:"output_type"`
	Name      string // of a stream
	Text      Text
	Evalue    string
	Traceback []string
	Data      Bundle
	Metadata  struct {
		Host   string `json:"slicelab,omitempty"`        // "Go 1.26 amd64"
		Result string `json:"slicelab_result,omitempty"` // a packed outputmeta.Result
	}
}

// MarshalJSON writes exactly the fields that the format asks for in an output of this type.
func (o Output) MarshalJSON() ([]byte, error) {
	type fields = map[string]any
	switch o.Type {
	case "stream":
		return json.Marshal(fields{"output_type": o.Type, "name": o.Name, "text": o.Text})
	case "error":
		return json.Marshal(fields{"output_type": o.Type,
			"ename": "ERROR", "evalue": o.Evalue, "traceback": o.Traceback})
	}
	return json.Marshal(fields{"output_type": "display_data", "data": o.Data, "metadata": o.Metadata})
}

// Bundle is the forms in which an output or an attachment can be shown. Images other than SVG are in base64.
type Bundle struct {
	Plain    Text `json:"text/plain,omitempty"`
	HTML     Text `json:"text/html,omitempty"`
	Markdown Text `json:"text/markdown,omitempty"`
	LaTeX    Text `json:"text/latex,omitempty"`
	Script   Text `json:"text/javascript,omitempty"`
	SVG      Text `json:"image/svg+xml,omitempty"`
	PNG      Text `json:"image/png,omitempty"`
	JPEG     Text `json:"image/jpeg,omitempty"`
	GIF      Text `json:"image/gif,omitempty"`
	WebP     Text `json:"image/webp,omitempty"`
	AVIF     Text `json:"image/avif,omitempty"`
	BMP      Text `json:"image/bmp,omitempty"`
}

// Text is a string that a notebook may store as a list of lines.
type Text string

// UnmarshalJSON reads either form.
func (t *Text) UnmarshalJSON(data []byte) error {
	lines := []string{""}
	err := json.Unmarshal(data, &lines[0])
	if err != nil {
		err = json.Unmarshal(data, &lines)
	}
	*t = Text(strings.ReplaceAll(strings.Join(lines, ""), "\r\n", "\n"))
	return err
}

// Label is a string in metadata, where another program may keep anything under the same key.
type Label string

// UnmarshalJSON takes any other value for an empty string.
func (l *Label) UnmarshalJSON(data []byte) error {
	var text string
	_ = json.Unmarshal(data, &text)
	*l = Label(strings.TrimSpace(text))
	return nil
}
