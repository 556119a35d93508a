package source

// Hint is a remark that an editor shows in the text, after a span.
type Hint struct {
	After      Span
	Text, More string
	// IsType marks a variable's type.
	IsType bool
}
