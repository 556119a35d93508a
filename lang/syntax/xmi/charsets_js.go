package xmi

import (
	"errors"

	"golang.org/x/text/encoding"
)

// encodingNamed knows none in a browser, where all text comes decoded and their tables would only lengthen the download.
func encodingNamed(string) (encoding.Encoding, error) { return nil, errors.ErrUnsupported }
