package baseline

import (
	"fmt"
	"hash/crc32"
	"regexp"
	"slices"
	"strings"

	"umlls/lang/source"
)

// Entry is a finding without its position.
type Entry struct {
	File    string      `json:"file"`
	Code    source.Code `json:"code"`
	Subject string      `json:"subject,omitempty"`
	Object  string      `json:"object,omitempty"`
	Cause   []string    `json:"cause,omitempty"`
	// Text is the line or the XML tag of a finding that no name tells from others.
	Text string `json:"text,omitempty"`
	// Message counts only for a finding with no subject. For any other it is there to be read.
	Message string `json:"message"`
}

// IsDependency reports whether a finding says that a file or a metamodel is missing which lies outside the user's project.
func IsDependency(d source.Diagnostic) bool {
	return Entry{Code: d.Code, Subject: d.Subject}.isDependency()
}

func (e Entry) isDependency() bool { return e.Code == source.Unresolved && e.Subject != "" }

var (
	// passing is what changes in a message when other text does.
	passing = regexp.MustCompile(`\blines? \d+|; did you mean .*`)
	// position is a step by which XMI refers to an object with no id.
	position = regexp.MustCompile(`(/@\w+)\.\d+`)
)

func (e Entry) identity() string {
	if e.isDependency() {
		return e.Subject
	}
	parts := append([]string{e.File, string(e.Code), e.Subject, e.Object, e.Text}, e.Cause...)
	if e.Subject == "" {
		parts = append(parts, passing.ReplaceAllString(e.Message, ""))
	}
	return strings.Join(parts, "\x00")
}

// EntryOf describes a finding.
func EntryOf(d source.Diagnostic) Entry {
	e := Entry{File: d.Span.File.Path, Code: d.Code, Subject: d.Subject, Message: d.Message}
	for _, member := range d.Cause {
		if d.Object != "" {
			member = member[strings.LastIndex(member, ".")+1:]
		}
		e.Cause = append(e.Cause, member)
	}
	slices.Sort(e.Cause)
	e.Cause = slices.Compact(e.Cause)
	switch text := textAround(d.Span); {
	case e.isDependency() || d.Code == source.Contradiction:
	case d.Object != "" && strings.Contains(text, d.Object):
		e.Object = d.Object
	default:
		// A name that is not written there comes from the object's position.
		e.Text = abridged(position.ReplaceAllString(source.OneLine(text), "$1"))
	}
	return e
}

// reach is how many bytes to each side of a finding's start can count as its line.
const reach = 2000

func textAround(at source.Span) string {
	text := at.File.Text
	before, after := text[max(0, at.Start-reach):at.Start], text[at.Start:min(len(text), at.Start+reach)]
	opens, closes := "\r\n", "\r\n"
	if strings.HasPrefix(text, "<") {
		opens, closes = "<", ">"
	}
	if end := strings.IndexAny(after, closes); end >= 0 {
		after = after[:end]
	}
	return strings.ToValidUTF8(before[strings.LastIndexAny(before, opens)+1:]+after, "")
}

func abridged(text string) string {
	const most = 160
	if len(text) <= most {
		return text
	}
	return fmt.Sprintf("%s %08x", source.Shorten(text, most), crc32.ChecksumIEEE([]byte(text)))
}
