package xmi

import (
	"bufio"
	"bytes"
	"encoding/xml"
	"io"
	"regexp"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Root is the tag of an outermost object, by which a file is known whatever its ending.
type Root struct {
	Namespace, Name string
	// InXMI says that the file declares XMI's namespace, or a version of XMI 1.
	InXMI bool
}

// rootReach is how many bytes of comments and documentation may stand before the first root.
const rootReach = 64 << 10

// conflictMarker finds the lines that a failed merge leaves. A file with them must be known, to be reported as broken.
var conflictMarker = regexp.MustCompile(`(?m)^(?:<{7}|\|{7}|={7}|>{7}).*$`)

// FirstRoot reads a file up to its first root. It gives the zero Root for one that is not XML.
func FirstRoot(file io.Reader) (root Root) {
	text := bufio.NewReaderSize(transform.NewReader(io.LimitReader(file, rootReach), unicode.BOMOverride(unicode.UTF8.NewDecoder())), 512)
	if start, _ := text.Peek(64); !bytes.HasPrefix(bytes.TrimSpace(start), []byte("<")) {
		return root
	}
	head, _ := io.ReadAll(text)
	decoder := newDecoder(conflictMarker.ReplaceAllString(string(head), ""))
	decoder.Strict = false
	var wrapper *xml.StartElement
	for {
		token, err := decoder.Token()
		if err != nil {
			return root
		}
		tag, isTag := token.(xml.StartElement)
		if !isTag {
			continue
		}
		for _, a := range tag.Attr {
			root.InXMI = root.InXMI || a.Name.Local == "xmi.version" || a.Name.Space == "xmlns" && isXMI(a.Value)
		}
		switch {
		case wrapper == nil && tag.Name.Local == "XMI":
			wrapper = &tag
		case wrapper != nil && tag.Name.Space == wrapper.Name.Space:
			// If this fails, so does the next token.
			_ = decoder.Skip()
		default:
			root.Namespace, root.Name = tag.Name.Space, tag.Name.Local
			return root
		}
	}
}

func isXMI(namespace string) bool {
	return strings.Contains(namespace, "omg.org/") && strings.Contains(namespace, "/XMI")
}
