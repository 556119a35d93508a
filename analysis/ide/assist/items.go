package assist

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"umlls/lang/core/expr"
	"umlls/lang/core/mapping"
	"umlls/lang/core/model"
	"umlls/lang/core/value"
	"umlls/lang/notation/alf/names"
	"umlls/lang/notation/ocl"
	"umlls/lang/scan"
	"umlls/lang/source"
	"umlls/lang/syntax/sketch"
)

func typeText(t model.Type) string {
	if !known(t) {
		return ""
	}
	return t.String()
}

func itemOf(d model.Declaration) Item {
	return Item{Name: d.Called(), Kind: d.SymbolKind(), Type: typeText(TypeOf(d)), declared: d.Declared()}
}

func withParameters(item Item, parameters []*model.Variable) Item {
	for _, parameter := range parameters {
		item.Parameters = append(item.Parameters, parameter.Signature())
	}
	return item
}

func operationItem(op *model.Operation) Item {
	item := withParameters(itemOf(op), op.Parameters)
	item.Callable = true
	return item
}

func suffixed(items []Item, suffix string) []Item {
	for i := range items {
		items[i].Suffix = suffix
	}
	return items
}

func (w *walk) afterDot(from meaning, word string) []Item {
	var items []Item
	if w.Notation == sketch.Alf && from.association != nil {
		items = linkOperations(from.association)
	}
	switch {
	case word == "thisModule":
		return append(w.helperItems(nil), w.declaredItems(source.KindRule)...)
	case from.typ != nil:
		return append(items, w.inside(from)...)
	case !known(from.value):
		return items
	}
	member := model.MemberOf(from.value)
	items = append(w.featureItems(member), w.helperItems(member)...)
	if w.Notation != sketch.Alf {
		return append(items, w.libraryItems(member)...)
	}
	if class, ok := member.(*model.Class); ok && class.Kind == model.PlainClass {
		items = append(items, w.receptions(class)...)
		items = append(items, Item{Name: "destroy", Kind: source.KindOperation, Callable: true, Doc: "Removes the object, with its links and its parts."})
	}
	return items
}

func (w *walk) afterArrow(from meaning) []Item {
	of := from.value
	if from.typ != nil {
		of = from.typ
	}
	if !known(of) {
		of = model.Any
	}
	if w.Notation == sketch.Alf || w.Notation == sketch.ATL {
		of = model.CollectionOf(model.Sequence, model.MemberOf(of))
	}
	standard := w.libraryItems(asCollection(of))
	if w.Notation != sketch.Alf {
		return append(w.featureItems(asCollection(of)), standard...)
	}
	var items []Item
	for _, item := range standard {
		if item.Iterates && w.inSheet() && item.Name != "iterate" && item.Name != "closure" && slices.Contains(alfIterators, item.Name) {
			items = append(items, item)
		} else if slices.Contains(alfIterators, item.Name) {
			items = append(items, Item{Name: item.Name, Kind: item.Kind, Type: item.Type, Doc: item.Doc, Iterates: true, Variable: item.Variable})
		}
	}
	for _, f := range names.SequenceFunctions(model.MemberOf(of).String()) {
		item := Item{Name: f.Name, Kind: source.KindOperation, Callable: true, Parameters: f.Parameters, Type: f.Result, Doc: "Gives a result and leaves the sequence as it is."}
		if i := slices.IndexFunc(standard, func(same Item) bool { return same.Name == f.Name }); i >= 0 {
			item.Doc = standard[i].Doc
		} else if f.InPlace {
			item.Doc = "Changes the property or variable that it is called on."
		}
		items = append(items, item)
	}
	return items
}

// inside lists what can follow `Name::`.
func (w *walk) inside(from meaning) (items []Item) {
	switch t := from.typ.(type) {
	case *model.Enum:
		for _, literal := range t.Literals {
			items = append(items, itemOf(literal))
		}
		if isDot(w.Word(len(w.Tokens)-1)) && w.Notation != sketch.Alf {
			items = nil
		} else {
			return items
		}
	case *model.Class:
		if w.Word(0) == "context" && len(w.Tokens) <= 5 && w.Word(len(w.Tokens)-1) == "::" {
			return w.featureItems(t)
		}
	case nil:
		if from.association != nil {
			return endItems(from.association, "")
		}
		for _, p := range w.Imports.FindPackages(w.Model, from.path) {
			items = append(items, typeItems(w.Model, p.QualifiedName()+"::", false)...)
		}
		if items = append(items, typeItems(w.Model, from.path+"::", false)...); items == nil {
			// The qualifier may be an alias, or a package that the core does not hold.
			items = append(typeItems(w.Model, "", false), w.associationItems(false)...)
		}
		return items
	}
	for _, entry := range ocl.ClassManual() {
		items = append(items, entryItem(entry, model.CollectionOf(model.Set, from.typ)))
	}
	return items
}

func entryItem(entry ocl.Entry, result model.Type) Item {
	return Item{
		Name: entry.Name, Kind: source.KindOperation, Callable: true, Parameters: entry.Parameters, Type: typeText(result), Doc: entry.Doc,
		Iterates: slices.Contains(expr.LoopNames[:], entry.Name),
	}
}

func (w *walk) libraryItems(of model.Type) (items []Item) {
	for _, entry := range ocl.Manual(of, w.dialect) {
		if (entry.Name != "useToId" || w.Notation == sketch.Script) && (entry.Name != "oclIsNew" || w.follows("post")) {
			item := entryItem(entry, ocl.ResultOf(of, entry.Name, nil, w.dialect))
			if item.Iterates {
				item.Variable = w.freeName(model.MemberOf(of))
			}
			items = append(items, item)
		}
	}
	return items
}

// freeName makes a name for a variable from its class's initial.
func (w *walk) freeName(of model.Type) string {
	stem := "x"
	if class, ok := of.(*model.Class); ok && scan.IsName(class.Name) && class.Name[0] != '$' {
		stem = strings.ToLower(string([]rune(class.Name)[0]))
	}
	name := stem
	for n := 2; w.variableNamed(name) != nil; n++ {
		name = stem + strconv.Itoa(n)
	}
	return name
}

func (w *walk) propertyItems(class *model.Class, withRoles bool) (items []Item) {
	for _, owner := range class.Lineage() {
		for _, attribute := range owner.Attributes {
			items = append(items, itemOf(attribute))
		}
		for _, role := range owner.OwnRoles() {
			if end, ok := role.Symbol().(*model.Property); withRoles && (!ok || !end.Implicit) {
				items = append(items, Item{Name: role.Name, Kind: source.KindRole, Type: typeText(ocl.RoleType(role, class, false)), declared: role.Symbol().Declared()})
			}
		}
	}
	return items
}

// featureItems lists what the model and its documents give a type.
func (w *walk) featureItems(of model.Type) (items []Item) {
	var owners []*model.Class
	switch t := of.(type) {
	case *model.Tuple:
		for i, name := range t.Names {
			items = append(items, Item{Name: name, Kind: source.KindAttribute, Type: typeText(t.Types[i])})
		}
	case *model.Class:
		items, owners = w.propertyItems(t, true), slices.Clone(t.Lineage())
	}
	for _, extension := range w.Model.Extensions {
		if !extension.Static && model.Conforms(of, extension.Of) {
			owners = append(owners, extension.Holder)
		}
	}
	for _, owner := range owners {
		for _, op := range owner.Operations {
			if op != owner.Constructor() && !op.Initialises && op.VersionIn(owners[0]) == op {
				items = append(items, operationItem(op))
			}
		}
	}
	return items
}

func (w *walk) declaredItems(kind source.Kind) (items []Item) {
	for _, declared := range w.Declared() {
		if rule, isRule := declared.(*mapping.Rule); declared.SymbolKind() == kind && (!isRule || rule.Kind != mapping.Matched) {
			items = append(items, itemOf(declared))
		}
	}
	return items
}

// globalItems lists the objects and variables that a script makes before the cursor.
func (w *walk) globalItems() (items []Item) {
	if w.Globals == nil {
		return nil
	}
	typed := strings.ToLower(w.File.Text[w.word.Start:w.Offset])
	for _, name := range w.Globals.Names() {
		if len(items) > MaxItems && !strings.HasPrefix(strings.ToLower(name), typed) {
			continue
		}
		of, symbol := w.Globals.Lookup(name, false)
		if declared, ok := symbol.(model.Declaration); ok && (symbol.Declared().File != w.File || symbol.Declared().Start < w.word.Start) {
			items = append(items, Item{Name: name, Kind: declared.SymbolKind(), Type: typeText(of)})
		}
	}
	for _, object := range w.doomed() {
		items = append(items, Item{Name: object.Called(), Kind: source.KindObject, Type: typeText(object.Class)})
	}
	return items
}

// doomedObjects lists the objects that are there at the cursor, but that Globals lacks because the script destroys them later.
func (w *walk) doomedObjects() (objects []*value.Object) {
	rest := w.File.Span(w.word.Start, len(w.File.Text))
	if w.Globals == nil || !strings.Contains(w.File.Text[w.At.Start:], "destroy") {
		return nil
	}
	later := w.Checked(rest)
	for _, offset := range slices.Sorted(maps.Keys(later)) {
		if object, ok := later[offset].(*value.Object); ok && (object.Declared().File != w.File || object.Declared().Start < rest.Start) {
			if of, _ := w.Globals.Lookup(object.Called(), false); of == nil {
				objects = append(objects, object)
			}
		}
	}
	return objects
}

func (w *walk) types(onlyClasses bool) []Item {
	items := typeItems(w.Model, "", onlyClasses)
	for _, alias := range slices.Sorted(maps.Keys(w.Imports.Aliases)) {
		items = append(items, Item{Name: alias, Kind: source.KindPackage})
	}
	for _, name := range slices.Sorted(maps.Keys(w.Metamodels)) {
		items = append(items, Item{Name: name, Kind: source.KindPackage, Suffix: "!"})
	}
	builtIn := "Integer Real String Boolean"
	if w.Notation != sketch.Alf {
		builtIn += " Set Bag Sequence OrderedSet Tuple OclAny"
	}
	for name := range strings.FieldsSeq(builtIn) {
		if !onlyClasses && w.Notation != sketch.Mavo {
			items = append(items, Item{Name: name, Kind: source.KindDataType})
		}
	}
	items = append(items, w.visibleInUnit(names.Types)...)
	return items
}

// typeItems lists the types and packages that lie just below a qualifier.
func typeItems(m *model.Model, qualifier string, onlyClasses bool) (items []Item) {
	for _, key := range slices.Sorted(maps.Keys(m.Types)) {
		name, fits := strings.CutPrefix(key, qualifier)
		declared, isDeclared := m.Types[key].(model.Declaration)
		switch inner, _, nested := strings.Cut(name, "::"); {
		case !fits || strings.Contains(name, "#"):
		case nested && !onlyClasses:
			items = append(items, Item{Name: inner, Kind: source.KindPackage})
		case !nested && isDeclared && (!onlyClasses || declared.SymbolKind() != source.KindEnum):
			item := itemOf(declared)
			if class, ok := declared.(*model.Class); ok && class.OwnOperation(class.Name) != nil {
				item = withParameters(item, class.OwnOperation(class.Name).Parameters)
			}
			items = append(items, item)
		}
	}
	return items
}

func (w *walk) literals() (items []Item) {
	for _, m := range append(slices.Collect(maps.Values(w.Metamodels)), w.Model) {
		for _, enum := range m.Enums {
			for _, literal := range enum.Literals {
				items = append(items, itemOf(literal))
			}
		}
	}
	slices.SortStableFunc(items, func(a, b Item) int { return strings.Compare(a.Name, b.Name) })
	return items
}

func endTexts(a *model.Association) []string {
	texts := make([]string, len(a.Ends))
	for i, end := range a.Ends {
		texts[i] = end.Name + " : " + end.Type.String()
	}
	return texts
}

func (w *walk) associationItems(asLinks bool) (items []Item) {
	for _, a := range w.Model.Associations {
		if item := itemOf(a); !a.Computed() {
			if item.Type = strings.Join(endTexts(a), ", "); asLinks {
				item.Type, item.Callable, item.Parameters = "", true, endTexts(a)
			}
			items = append(items, item)
		}
	}
	return items
}

func endItems(a *model.Association, suffix string) (items []Item) {
	for _, end := range a.Ends {
		items = append(items, itemOf(end))
	}
	return suffixed(items, suffix)
}

func linkOperations(a *model.Association) []Item {
	operation := func(name, doc string, parameters ...string) Item {
		return Item{Name: name, Kind: source.KindOperation, Callable: true, Parameters: parameters, Doc: doc}
	}
	return []Item{
		operation("createLink", "Links the objects, which are given in the order of the ends or as `role => object`.", endTexts(a)...),
		operation("destroyLink", "Removes the link between the objects, if there is one.", endTexts(a)...),
		operation("clearAssoc", "Removes all of the object's links of this association.", "object"),
	}
}

// writtenStates lists the states of the machine at the cursor, which the model lacks while a transition is half typed.
func (w *walk) writtenStates() (items []Item) {
	for i := len(w.Tokens) - 1; i >= 0 && w.Word(i) != "states"; i-- {
		switch opener := w.Partner(i); {
		case w.Word(i) == "transitions":
			items = nil
		case opener >= 0 && opener < i:
			i = opener
		case w.IsName(i) && w.Word(i-1) != ":":
			items = append(items, Item{Name: w.Word(i), Kind: source.KindState})
		}
	}
	slices.Reverse(items)
	return items
}

func stateItems(of model.Type) (items []Item) {
	if class, ok := of.(*model.Class); ok {
		for _, machine := range class.AllMachines() {
			for _, state := range machine.States {
				items = append(items, itemOf(state))
			}
		}
	}
	return items
}
