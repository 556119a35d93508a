package alf

import (
	"path"
	"slices"
	"strings"

	"umlls/lang/notation/alf/names"
	"umlls/lang/notation/alf/syntax"
)

// Root is the folder of the outermost units of a unit's model. A subunit lies in folders named after its owners.
func Root(unit *syntax.File) string {
	own := path.Dir(unit.Source.Path)
	namespace := unit.Trees[0].Namespace
	if unit.Sheet || namespace == nil {
		return own
	}
	folder := own
	for _, owner := range slices.Backward(namespace.Names()) {
		if path.Base(folder) != owner {
			return own
		}
		folder = path.Dir(folder)
	}
	return folder
}

// Gather adds to some units those that they name and the subunits of their stubs, each from the first root that has it.
// find gives the file at a path, or nil.
func Gather(given []*syntax.File, roots []string, find func(path string) *syntax.File) []*syntax.File {
	units, sought := slices.Clone(given), map[string]bool{}
	for _, unit := range given {
		sought[names.Key(names.UnitPath(unit.Trees[0].Tree))] = true
	}
	seek := func(qualified []string) {
		key := names.Key(qualified)
		if sought[key] || slices.ContainsFunc(qualified, func(name string) bool {
			return name == "" || name[0] == '.' || strings.ContainsAny(name, `/\`)
		}) {
			return
		}
		sought[key] = true
		for _, root := range roots {
			unit := find(path.Join(root, path.Join(qualified...)+".alf"))
			if unit == nil || unit.Sheet || slices.Contains(units, unit) {
				continue
			}
			if declared := names.UnitPath(unit.Trees[0].Tree); declared == nil || slices.Equal(declared, qualified) {
				units = append(units, unit)
				return
			}
		}
	}
	for i := 0; i < len(units); i++ {
		tree := units[i].Trees[0].Tree
		if len(tree.List) == 0 {
			continue
		}
		own, qualified := map[string]bool{}, names.UnitPath(tree)
		walkMembers(tree.List[0], qualified[:len(qualified)-1], own, seek)
		// An import or a `namespace` line starts at the outermost units, whatever the unit declares itself.
		for _, line := range tree.Imports {
			delete(own, line.Path.Segments[0].Text)
		}
		delete(own, qualified[0])
		for _, name := range tree.Mentions {
			if !own[name] {
				seek([]string{name})
			}
		}
	}
	return units
}

// walkMembers notes the namespaces that a member declares, and seeks the subunit of each stub in it.
func walkMembers(m *syntax.Member, owner []string, declared map[string]bool, seek func(qualified []string)) {
	qualified := append(slices.Clip(owner), m.Name().Text)
	if m.Feature == nil {
		declared[m.Name().Text] = true
	}
	switch {
	case m.Namespace != nil && m.Namespace.Body != nil:
		for _, member := range m.Namespace.Body.List {
			walkMembers(member, qualified, declared, seek)
		}
		if name := m.Namespace.BehaviourName; name != nil {
			seek(append(slices.Clip(qualified), name.Text))
		}
	case m.Enum != nil && !m.Enum.Stub, m.Feature != nil && m.Feature.Signature == nil:
	case m.Block() == nil:
		seek(qualified)
	}
}
