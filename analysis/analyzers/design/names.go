package design

import (
	"strconv"

	"umlls/lang/core/model"
	"umlls/lang/source"
)

// namer gives each element a name of its own that an edit elsewhere leaves alone: `Bird`, `Bird::colour`, `Bird.generalization`.
type namer struct {
	taken map[string]int
	// packages is the metaclass whose name its members leave out.
	packages *model.Class
}

func newNamer(in *instance) *namer {
	n := &namer{packages: in.uml.Class("Package"), taken: make(map[string]int, len(in.elements))}
	// A class keeps its plain name before a package of that name, or a borrowed element.
	for _, e := range in.elements {
		if e.standing == checked && e.name != "" && !e.class.Is(n.packages) {
			n.of(e)
		}
	}
	return n
}

func (n *namer) of(e *element) string {
	if e.label != "" {
		return e.label
	}
	name := source.Shorten(e.name, maxNameLength)
	switch {
	case e.owner == nil && name == "":
		name = "(" + e.class.Name + ")"
	case name == "" && e.position > 1:
		name = n.of(e.owner) + "." + e.heldBy + "[" + strconv.Itoa(e.position) + "]"
	case name == "":
		name = n.of(e.owner) + "." + e.heldBy
	case e.owner == nil:
	case !e.owner.class.Is(n.packages):
		name = n.of(e.owner) + "::" + name
	case n.taken[name] > 0 && e.owner.name != "":
		name = e.owner.name + "::" + name
	}
	for plain := name; n.taken[name] > 0; {
		n.taken[plain]++
		name = plain + "#" + strconv.Itoa(n.taken[plain])
	}
	n.taken[name] = 1
	e.label = name
	return name
}

const maxNameLength = 200
