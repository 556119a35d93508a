package consistency

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"umlls/lang/core/model"
	"umlls/lang/core/state"
	"umlls/lang/core/value"
	"umlls/lang/source"
)

// A solver's state has zeros, made-up letters and no link that it can do without. The evaluator tries what a person
// would write in their place, and keeps each change after which the state is still valid.

// maxPolishWork bounds the objects that the checks of one state look at in all.
const maxPolishWork = 30_000

type polisher struct {
	*state.State
	ctx   context.Context
	model *model.Model
	where *model.Code
	work  int
}

func newPolisher(ctx context.Context, m *model.Model, s *state.State, where *model.Code) *polisher {
	return &polisher{State: s, ctx: ctx, model: m, where: where}
}

// Polish makes some valid states, in which a condition holds, look like examples. They stay valid and apart.
func Polish(ctx context.Context, m *model.Model, states []*state.State, where *model.Code) {
	m = asCreated(m)
	shapes := map[string]int{}
	for _, s := range states {
		shapes[shapeOf(s)]++
	}
	for _, s := range states {
		p := newPolisher(ctx, m, s, where)
		// Several states may differ in just their links or their numbers.
		if len(states) == 1 {
			p.links()
		}
		twins := shapes[shapeOf(s)] > 1
		p.values(func(_ *value.Object, attribute *model.Property) bool { return !twins || attribute.Type == model.String })
	}
}

// shapeOf sums up what polishing leaves as it is: the objects with their literals, truth values and numbers of links.
func shapeOf(s *state.State) string {
	var parts []string
	for _, object := range s.Objects() {
		parts = append(parts, object.Class.Name)
		for _, cell := range s.Cells(object) {
			switch cell.Value.(type) {
			case value.Enum, value.Bool, nil:
				parts = append(parts, fmt.Sprint(cell.Property.FullName(), value.Format(cell.Value), len(cell.Links)))
			}
		}
	}
	slices.Sort(parts)
	return strings.Join(parts, " ")
}

// try keeps a change if it does no harm.
func (p *polisher) try(change func()) (kept bool) {
	p.work += len(p.Objects())
	if p.work > maxPolishWork {
		return false
	}
	mark := p.Mark()
	defer p.Release()
	change()
	kept = isValid(p.ctx, p.model, p.State) && meets(p.ctx, p.State, p.where)
	if !kept {
		p.Undo(mark)
	}
	return kept
}

// links gives each association that has none a link between two objects.
func (p *polisher) links() {
	used := map[*model.Association]bool{}
	for _, link := range p.AllLinks() {
		used[link.Association] = true
	}
	for _, a := range p.model.Associations {
		if used[a] || !a.SimpleBinary() || a.Qualified() {
			continue
		}
		first, second := p.Extent(a.Ends[0].Class()).Members, p.Extent(a.Ends[1].Class()).Members
		if len(first) > 0 && len(second) > 0 && first[0] != second[len(second)-1] {
			ends := []*value.Object{first[0].(*value.Object), second[len(second)-1].(*value.Object)}
			p.try(func() { p.Insert(&state.Link{Association: a, Objects: ends}) })
		}
	}
}

// values goes through the open attributes that have one: for all objects at once, and failing that one by one.
func (p *polisher) values(open func(*value.Object, *model.Property) bool) {
	for _, class := range p.model.Classes {
		for _, attribute := range class.Attributes {
			var changes []func()
			for i, member := range p.Extent(class).Members {
				object := member.(*value.Object)
				if v := example(object, attribute, i, class.Floats); v != nil && p.Cell(object, attribute).Value != nil && open(object, attribute) {
					changes = append(changes, func() { p.Set(object, attribute, v, source.Span{}) })
				}
			}
			all := func() {
				for _, change := range changes {
					change()
				}
			}
			if len(changes) > 1 && p.try(all) {
				continue
			}
			for _, change := range changes {
				p.try(change)
			}
		}
	}
}

var (
	firstNames = []string{"Ada", "Ben", "Chloe", "Dev", "Elif", "Femi", "Greta", "Hugo"}
	lastNames  = []string{"Okafor", "Lind", "Moreau", "Sato", "Novak", "Reyes", "Khan", "Berg"}
	cities     = []string{"Lisbon", "Oslo", "Nairobi", "Osaka", "Quito", "Perth"}

	people = regexp.MustCompile(`(?i)(person|customer|client|employee|worker|student|pupil|teacher|member|user|author|player|` +
		`patient|doctor|driver|owner|manager|guest|passenger)$`)
	money = regexp.MustCompile(`(?i)price|cost|amount|balance|salary|wage|budget|fee$|total`)
	years = regexp.MustCompile(`^age$|Age$`)
)

// example is what a person might write for the nth object that has an attribute, going by their names; or nil.
func example(object *value.Object, attribute *model.Property, n int, floats bool) value.Value {
	switch attribute.Type {
	case model.String:
		return value.String(exampleText(object, strings.ToLower(attribute.Name), n))
	case model.Integer:
		return value.Int(exampleNumber(attribute.Name, n))
	case model.Real:
		half := value.Real(float64(exampleNumber(attribute.Name, n)) + 0.5)
		if floats {
			return half
		}
		return value.Exactly(value.AsRat(half))
	}
	return nil
}

func exampleText(object *value.Object, name string, n int) string {
	pick := func(list []string) string {
		if n < len(list) {
			return list[n]
		}
		return fmt.Sprint(list[n%len(list)], n/len(list)+1)
	}
	isPerson := slices.ContainsFunc(object.Class.Lineage(), func(class *model.Class) bool { return people.MatchString(class.Name) })
	switch {
	case name == "firstname" || name == "name" && isPerson:
		return pick(firstNames)
	case name == "lastname" || name == "surname":
		return pick(lastNames)
	case name == "city" || name == "town":
		return pick(cities)
	case strings.HasSuffix(name, "mail"):
		return strings.ToLower(pick(firstNames)) + "@example.org"
	case name == "name" || name == "title":
		return fmt.Sprint(object.Class.Name, " ", n+1)
	}
	return fmt.Sprint(name, " ", n+1)
}

func exampleNumber(name string, n int) int {
	switch {
	case years.MatchString(name):
		return 24 + 7*n%40
	case strings.EqualFold(name, "year"):
		return 2020 + n
	case money.MatchString(name):
		return 100 + 50*n
	}
	return n + 1
}
