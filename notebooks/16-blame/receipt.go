package shop

// Receipt is an io.Writer that keeps each write as a line.
type Receipt struct{ Lines [][]byte }

func (r *Receipt) Write(p []byte) (int, error) {
	r.Lines = append(r.Lines, p)
	return len(p), nil
}
