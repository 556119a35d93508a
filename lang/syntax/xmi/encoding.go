package xmi

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

var declaration = regexp.MustCompile(`^<\?xml[^>]*\sencoding\s*=\s*["']([^"']+)["']`)

// Encoding is the one that a file's XML declaration names; UTF-8 if it starts with none.
func Encoding(data []byte) (encoding.Encoding, error) {
	declared := declaration.FindSubmatch(data)
	if declared == nil {
		return unicode.UTF8, nil
	}
	if bytes.HasPrefix(bytes.ToUpper(declared[1]), []byte("UTF-16")) {
		return nil, errors.New("declares the encoding UTF-16 but is not saved in it; change its first line to say `UTF-8`")
	}
	named, err := encodingNamed(string(declared[1]))
	if err != nil {
		return nil, fmt.Errorf("declares the encoding `%s`, which umlls does not know", declared[1])
	}
	return named, nil
}
