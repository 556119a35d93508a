package ocl

import (
	"slices"
	"strings"

	"umlls/lang/core/model"
	"umlls/lang/source"
)

// Helpers says which `def`s of a model's documents one of them can use. Without it, a text can use them all.
type Helpers struct {
	// Held gives the name under which the model holds each of those. If documents that never meet mean different things
	// by a name, the later ones get a qualified one.
	Held map[string]string
	// Homes gives a document that defines each name, and Documents holds the paths of all. Both are the same for each document.
	Homes     map[string]*source.File
	Documents map[string]bool
}

// HeldAs is the name under which the model holds a definition of the text.
func (h *Helpers) HeldAs(name string) string {
	if h == nil || h.Held[name] == "" {
		return name
	}
	return h.Held[name]
}

func (h *Helpers) hides(feature model.Named) bool {
	written := feature.Name[strings.LastIndex(feature.Name, ":")+1:]
	return h != nil && feature.At.Known() && h.Documents[feature.At.File.Path] && h.Held[written] != feature.Name
}

// Attribute finds the attribute of a class that the text means by a name, or gives nil.
func (h *Helpers) Attribute(class *model.Class, name string) *model.Property {
	for _, held := range []string{h.HeldAs(name), name} {
		if found := class.Attribute(held); found != nil && !h.hides(found.Named) {
			return found
		}
	}
	return nil
}

// Operations lists the operations that the text can mean by a name. named lists those that the model holds under one.
func (h *Helpers) Operations(name string, named func(string) []*model.Operation) []*model.Operation {
	found := named(name)
	if held := h.HeldAs(name); held != name {
		found = append(named(held), found...)
	}
	if found = slices.DeleteFunc(found, func(op *model.Operation) bool { return h.hides(op.Named) }); len(found) == 0 {
		return nil
	}
	return found
}

// defined lists the operations of a name that documents give a type which is no class, or the static ones.
func (c *Checker) defined(of model.Type, name string, static bool) []*model.Operation {
	return c.Helpers.Operations(name, func(held string) []*model.Operation { return c.Model.Defined(of, held, static) })
}

// notImported reports the use of another document's definition, and says whether the name is one.
func (c *Checker) notImported(name Name) bool {
	h := c.Helpers
	if h == nil || h.Homes[name.Text] == nil || h.Held[name.Text] != "" {
		return false
	}
	c.Report.Errorf(c.Piece.Span(name.At), source.Unresolved,
		"`%s` is unknown here: %s defines it, but this document does not import that one", name.Text, h.Homes[name.Text].Name())
	return true
}
