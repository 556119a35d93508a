package staruml

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"umlls/lang/core/model"
	"umlls/lang/notation/drawn"
	"umlls/lang/source"
)

// maxDepth is how deeply JSON may nest.
const maxDepth = 500

// node is a JSON value that knows its place. Its methods take nil for a value that is absent.
type node struct {
	// Named is the text of a string without its quotes, or a number or truth value as it is written.
	model.Named
	fields map[string]*node
	// items holds the values of an array or an object, in order.
	items []*node
}

func (n *node) get(field string) *node {
	if n == nil {
		return nil
	}
	return n.fields[field]
}

func (n *node) text(field string) model.Named {
	if found := n.get(field); found != nil {
		return drawn.Trim(found.Named, "")
	}
	return model.Named{}
}

func (n *node) is(field, value string) bool { return n.text(field).Name == value }

func (n *node) list(field string) []*node {
	if found := n.get(field); found != nil {
		return found.items
	}
	return nil
}

type decoder struct {
	*json.Decoder
	file *source.File
}

var errTooDeep = fmt.Errorf("its values nest more than %d deep, which is the limit", maxDepth)

// parse gives the tree of a file, or else the place of its first error.
func parse(file *source.File) (*node, source.Span, error) {
	d := decoder{json.NewDecoder(strings.NewReader(file.Text)), file}
	d.UseNumber()
	root, err := d.value(0)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = errors.New("the file ends too early")
	}
	at := int(d.InputOffset())
	return root, file.Span(at, at), err
}

func (d decoder) value(depth int) (*node, error) {
	rest := d.file.Text[d.InputOffset():]
	start := len(d.file.Text) - len(strings.TrimLeft(rest, " \t\r\n:,"))
	token, err := d.Token()
	if err != nil {
		return nil, err
	}
	n := &node{Named: drawn.TextAt(d.file.Span(start, int(d.InputOffset())))}
	switch token := token.(type) {
	case nil:
		n.Name = ""
	case string:
		n.Named = model.Named{Name: token, At: d.file.Span(n.At.Start+1, n.At.End-1)}
	case json.Delim:
		if depth == maxDepth {
			return nil, errTooDeep
		}
		n.Name = ""
		return n, d.fill(n, token == '{', depth+1)
	}
	return n, nil
}

func (d decoder) fill(n *node, isObject bool, depth int) error {
	if isObject {
		n.fields = map[string]*node{}
	}
	for d.More() {
		item, err := d.value(depth)
		if isObject && err == nil {
			key := item
			item, err = d.value(depth)
			n.fields[key.Name] = item
		}
		if err != nil {
			return err
		}
		n.items = append(n.items, item)
	}
	_, err := d.Token()
	return err
}

// spelling is that of a JSON string.
var spelling = drawn.Spelling{
	Unescape: func(text string) (meant string, length int) {
		if text[0] != '\\' {
			return "", 0
		}
		length = len(`\n`)
		if strings.HasPrefix(text, `\u`) {
			length = len(`\u0000`)
		}
		// A character beyond the basic plane takes two escapes.
		if len(text) >= 2*length && strings.EqualFold(text[:4], `\ud8`) {
			length *= 2
		}
		if length > len(text) || json.Unmarshal([]byte(`"`+text[:length]+`"`), &meant) != nil {
			return "", 0
		}
		return meant, length
	},
	Escape: strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\r\n", `\n`, "\n", `\n`, "\t", `\t`).Replace,
}
