package partial

import (
	"fmt"
	"slices"

	"umlls/analysis/engine/constraint"
	"umlls/lang/core/uncertain"
	"umlls/lang/core/value"
	"umlls/lang/source"
)

// Fault is a broken condition of Ref2.
type Fault struct {
	// Atoms are those that take part, and the first is where the fault shows. There is none for INC after COMP.
	Atoms []*uncertain.Atom
	Words string
	// Loosen, if set, is an atom of From that would allow the step if it were M, S or V. Tighten lists atoms of To that are.
	Loosen  *uncertain.Atom
	Tighten []*uncertain.Atom
	Axis    uncertain.Axis
	// NeedsOpen says that From would allow the step if it were INC.
	NeedsOpen bool
}

// Ref2 checks that each concretization of To is one of From, by the conditions on the annotations of mapped atoms.
func Ref2(r *uncertain.Refinement) []Fault {
	return conditions{r, func(a *uncertain.Atom, axis uncertain.Axis) bool { return a.Is(axis) }, false}.faults(r.From.Open, r.To.Open)
}

// TRef2 checks the same for every value of each `?`. A condition breaks most readily where the atom
// that it is about is strict and all the others are loose, or where all are strict, so those values suffice.
func TRef2(rule *uncertain.Rule) []Fault {
	var faults []Fault
	for _, strict := range append([]*uncertain.Atom{nil}, rule.From.Atoms...) {
		loose := func(a *uncertain.Atom, axis uncertain.Axis) bool {
			if a.Marks[axis] == uncertain.Either && slices.Contains(rule.To.Atoms, a) {
				a = rule.Donor(a)
			}
			return a.Is(axis) || a.Marks[axis] == uncertain.Either && strict != nil && a != strict
		}
		from := rule.From.Open
		to := rule.To.Open
		if from == uncertain.Either {
			from = uncertain.Strict
		}
		if to == uncertain.Either {
			to = from
		}
		for _, fault := range (conditions{&rule.Refinement, loose, true}).faults(from, to) {
			if !slices.ContainsFunc(faults, func(known Fault) bool { return known.Words == fault.Words }) {
				faults = append(faults, fault)
			}
		}
	}
	return faults
}

type conditions struct {
	*uncertain.Refinement
	loose func(*uncertain.Atom, uncertain.Axis) bool
	// keepsValues says that an image inherits the values that it leaves out, as in a rule.
	keepsValues bool
}

func (c conditions) faults(from, to uncertain.Mark) []Fault {
	var faults []Fault
	if from == uncertain.Strict && to == uncertain.Loose {
		faults = append(faults, Fault{Words: "a complete model (COMP) becomes incomplete (INC)", NeedsOpen: true})
	}
	for _, atom := range c.From.Atoms {
		faults = append(faults, c.ofOrigin(atom)...)
	}
	var added []*uncertain.Atom
	for _, atom := range c.To.Atoms {
		origins := c.Origins(atom)
		if origins == nil {
			added = append(added, atom)
		}
		if constants := c.those(origins, uncertain.Variable, false); len(constants) > 1 {
			words := fmt.Sprintf("%s must be distinct (C), but are merged into %s", listed(constants), atom.Name)
			involved := append([]*uncertain.Atom{atom}, constants...)
			faults = append(faults, Fault{Atoms: involved, Words: words, Loosen: constants[1], Axis: uncertain.Variable})
		}
	}
	if added != nil && from == uncertain.Strict {
		words := "it adds " + listed(added) + " to a complete model (COMP), and only an incomplete one (INC) can gain atoms"
		faults = append(faults, Fault{Atoms: added, Words: words, NeedsOpen: true})
	}
	return faults
}

func (c conditions) those(atoms []*uncertain.Atom, axis uncertain.Axis, loose bool) []*uncertain.Atom {
	return slices.DeleteFunc(slices.Clone(atoms), func(a *uncertain.Atom) bool { return c.loose(a, axis) != loose })
}

// ofOrigin checks what becomes of one atom, be it dropped, kept, split or merged.
func (c conditions) ofOrigin(atom *uncertain.Atom) (faults []Fault) {
	images := c.Images(atom)
	breaks := func(axis uncertain.Axis, blamed []*uncertain.Atom, format string, args ...any) {
		if !c.loose(atom, axis) {
			words := atom.Name + " " + fmt.Sprintf(format, args...)
			faults = append(faults, Fault{
				Atoms:   append(slices.Clone(blamed), atom),
				Words:   words,
				Loosen:  atom,
				Tighten: c.those(blamed, axis, true),
				Axis:    axis,
			})
		}
	}
	maybes := c.those(images, uncertain.May, true)
	if len(maybes) < len(images) {
		maybes = slices.DeleteFunc(maybes, func(image *uncertain.Atom) bool { return len(c.Origins(image)) == 1 })
	}
	if images == nil {
		breaks(uncertain.May, nil, "must exist (E), but is dropped")
	} else if len(maybes) > 0 {
		breaks(uncertain.May, maybes, "must exist (E), but becomes %s, which may not (M)", listed(maybes))
	}
	if len(images) > 1 {
		breaks(uncertain.Set, images, "is one %s (P), but is split into %s", atom.Noun(), listed(images))
	} else if sets := c.those(images, uncertain.Set, true); len(sets) > 0 {
		breaks(uncertain.Set, sets, "is one %s (P), but becomes the set %s (S)", atom.Noun(), listed(sets))
	}
	if variables := c.those(images, uncertain.Variable, true); len(variables) > 0 {
		breaks(uncertain.Variable, variables, "is distinct from the others (C), but becomes %s, which may be merged (V)", listed(variables))
	}
	for _, image := range images {
		if words := c.lost(atom, image); words != "" {
			faults = append(faults, Fault{Atoms: []*uncertain.Atom{image, atom}, Words: words})
		}
	}
	return faults
}

// lost says what an image forgets of an object's class and values, if anything.
func (c conditions) lost(atom, image *uncertain.Atom) string {
	if image.Class != atom.Class && (!atom.Class.Abstract || !image.Class.Is(atom.Class)) {
		return fmt.Sprintf("%s is of class %s, but becomes %s, of class %s", atom.Name, atom.Class.Name, image.Name, image.Class.Name)
	}
	for _, s := range atom.Settings {
		restated := slices.ContainsFunc(image.Settings, func(own uncertain.Setting) bool { return own.Attribute == s.Attribute })
		if !image.Has(s) && (restated || !c.keepsValues) {
			held := value.Brief(s.Value)
			return fmt.Sprintf("%s.%s is %s, but %s does not keep that value", atom.Name, s.Attribute.Name, held, image.Name)
		}
	}
	return ""
}

// Names lists the names of some atoms, each once.
func Names(atoms []*uncertain.Atom) []string {
	var names constraint.Set[string]
	for _, atom := range atoms {
		names.Add(atom.Name)
	}
	return names.List
}

// listed names some atoms in a sentence.
func listed(atoms []*uncertain.Atom) string { return source.List(Names(atoms), "and", 6) }
