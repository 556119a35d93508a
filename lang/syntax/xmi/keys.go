package xmi

import (
	"net/url"
	"regexp"
	"strings"
)

// Key is one attribute in a step such as `@items[name='pen',sizes=['1','2'],colour=null]`. Null has no texts.
type Key struct {
	Name  string
	Texts []string
}

// KeyFinder gives the child of an element, under a tag, that has some keys; or nil.
type KeyFinder func(in *Element, tag string, keys []Key) *Element

const quotedKey = `'[^']*'|"[^"]*"`

var (
	keyedStep  = regexp.MustCompile(`^@([^\[]+)\[(.*)\]$`)
	writtenKey = regexp.MustCompile(`([^=,]+)=(` + quotedKey + `|\[(?:` + quotedKey + `|[^\]])*\]|null)`)
	keyText    = regexp.MustCompile(quotedKey)
)

// keysIn reads a step with keys. The tag is "" for any other step.
func keysIn(step string) (tag string, keys []Key) {
	parts := keyedStep.FindStringSubmatch(step)
	if parts == nil {
		return "", nil
	}
	for _, written := range writtenKey.FindAllStringSubmatch(parts[2], -1) {
		key := Key{Name: written[1]}
		for _, quoted := range keyText.FindAllString(written[2], -1) {
			key.Texts = append(key.Texts, unescapedStep(quoted[1:len(quoted)-1]))
		}
		keys = append(keys, key)
	}
	return parts[1], keys
}

func unescapedStep(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}

// byWrittenKeys is the KeyFinder of a reader that knows no defaults.
func byWrittenKeys(in *Element, tag string, keys []Key) *Element {
	for _, child := range in.Each(tag) {
		matches := true
		for _, key := range keys {
			matches = matches && child.Get(key.Name).Text == strings.Join(key.Texts, " ")
		}
		if matches {
			return child
		}
	}
	return nil
}
