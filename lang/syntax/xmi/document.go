// Package xmi reads XML into a tree in which every name and value knows its
// place, finds elements by the fragments that EMF writes, and makes edits that
// change only the bytes they must. It must not know Ecore, UML or the disk, and
// it never resolves an entity or a URL.
package xmi

import (
	"iter"
	"strings"
	"sync"

	"umlls/lang/source"
)

// Document is one XML file.
type Document struct {
	File *source.File
	// Top is the outermost element; nil if the file has none.
	Top *Element
	// Roots are Top or, if that is only an `xmi:XMI` wrapper, its children.
	Roots []*Element
	// Broken says that the XML has an error, so the tree stops early.
	Broken bool

	ids      map[string]*Element
	indexing sync.Mutex // guards steps
	steps    map[*Element]map[string]*Element
}

// Opener finds the file that a reference in another one means, by relative path, nsURI or `platform:` path.
// It gives nil if there is none, and has then reported that itself, once for each file.
type Opener func(from *source.File, uri string, at source.Span) *Document

// Element is an XML element.
type Element struct {
	Document *Document
	Parent   *Element
	// Prefix and Name are the two parts of the tag, as in `uml:Model`.
	Prefix, Name string
	// At is the tag's name, StartTag runs from `<` to `>`, and Whole to the end of the end tag.
	At, StartTag, Whole source.Span
	Attributes          []Attribute
	Children            []*Element
	// Content is the text of an element with no children.
	Content Value
}

// Attribute is an XML attribute.
type Attribute struct {
	Prefix, Name string
	NameAt       source.Span
	Value
}

// Value is an attribute's value or an element's text. The zero Value is an absent one.
type Value struct {
	Text string      // unescaped
	At   source.Span // as written, without quotes
}

// Present reports whether the value is in the file, be it empty.
func (v Value) Present() bool { return v.At.Known() }

// All goes through the elements of the document, each before its children.
func (d *Document) All() iter.Seq[*Element] {
	return func(yield func(*Element) bool) {
		for _, root := range d.Roots {
			if !root.walk(yield) {
				return
			}
		}
	}
}

func (e *Element) walk(yield func(*Element) bool) bool {
	if !yield(e) {
		return false
	}
	for _, child := range e.Children {
		if !child.walk(yield) {
			return false
		}
	}
	return true
}

// Attribute finds an attribute by prefix and name, or gives nil.
func (e *Element) Attribute(prefix, name string) *Attribute {
	for i := range e.Attributes {
		if a := &e.Attributes[i]; a.Name == name && a.Prefix == prefix {
			return a
		}
	}
	return nil
}

// Get is the value of a feature, which XMI writes as an attribute or as the text of a child.
func (e *Element) Get(name string) Value {
	if a := e.Attribute("", name); a != nil {
		return a.Value
	}
	if child := e.Child(name); child != nil {
		return child.Content
	}
	return Value{}
}

// Flag is the value of a Boolean feature, which some exporters write as a child.
func (e *Element) Flag(name string, absent bool) bool {
	if written := strings.TrimSpace(e.Get(name).Text); written != "" {
		return strings.EqualFold(written, "true")
	}
	return absent
}

// Child is the first child with a tag, or nil.
func (e *Element) Child(name string) *Element {
	for _, child := range e.Children {
		if child.Name == name {
			return child
		}
	}
	return nil
}

// Each lists the children with a tag.
func (e *Element) Each(name string) []*Element {
	var found []*Element
	for _, child := range e.Children {
		if child.Name == name {
			found = append(found, child)
		}
	}
	return found
}

// Namespace is the URI that a prefix stands for at the element, and where that is said.
func (e *Element) Namespace(prefix string) Value {
	declarer := "xmlns"
	name := prefix
	if prefix == "" {
		declarer, name = "", "xmlns"
	}
	for ; e != nil; e = e.Parent {
		if a := e.Attribute(declarer, name); a != nil {
			return a.Value
		}
	}
	return Value{}
}

// Type is the class that `xmi:type` or `xsi:type` gives, or else the tag of a root. Its Text has no prefix.
// It is absent where the class is the one that the containing feature declares.
func (e *Element) Type() (prefix string, name Value) {
	for _, a := range e.Attributes {
		if a.Name == "type" && (a.Prefix == "xmi" || a.Prefix == "xsi") {
			if before, after, found := strings.Cut(a.Text, ":"); found {
				return before, Value{after, a.At}
			}
			return "", a.Value
		}
	}
	if e.IsRoot() {
		return e.Prefix, Value{e.Name, e.At}
	}
	return "", Value{}
}

// TypeName is the name of the element's class, or declared if the file does not say.
func (e *Element) TypeName(declared string) string {
	if _, name := e.Type(); name.Present() {
		return name.Text
	}
	return declared
}

// IsNil reports whether the element stands for null.
func (e *Element) IsNil() bool {
	a := e.Attribute("xsi", "nil")
	return a != nil && a.Text == "true"
}

// IsRoot reports whether the element is one of its document's Roots.
func (e *Element) IsRoot() bool {
	return e.Parent == nil || e.Parent.Parent == nil && e.Parent.Name == "XMI"
}

// ID is the element's `xmi:id`, or "".
func (e *Element) ID() string {
	if a := e.Attribute("xmi", "id"); a != nil {
		return a.Text
	}
	return ""
}

// Place is where to point at the element: its name if it has one, else its tag.
func (e *Element) Place() source.Span {
	if a := e.Attribute("", "name"); a != nil && a.Text != "" {
		return a.At
	}
	return e.At
}
