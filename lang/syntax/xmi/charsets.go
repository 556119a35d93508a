//go:build !js

package xmi

import "golang.org/x/text/encoding/htmlindex"

// encodingNamed knows the encodings of the web.
var encodingNamed = htmlindex.Get
