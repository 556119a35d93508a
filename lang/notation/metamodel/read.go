package metamodel

import (
	"strconv"
	"strings"

	"umlls/lang/core/model"
	"umlls/lang/core/value"
	"umlls/lang/source"
)

// declaration is a class or a feature, with the words that follow its name.
type declaration struct {
	class   *model.Class
	feature *Feature
	words   []string
}

// readClasses reads the notation that uml.txt describes. The text is our own, so a slip in it is a panic.
func readClasses(file *source.File) *UML {
	u := &UML{
		Model:    model.New("UML", file.Span(0, 0)),
		Defaults: map[*model.Property]value.Value{},
		features: map[*model.Property]*Feature{},
	}
	pkg := &model.Package{Named: model.Named{Name: "UML"}, URI: "http://www.eclipse.org/uml2/5.0.0/UML"}
	u.Packages = append(u.Packages, pkg)
	declare := func(name string, t model.Type) {
		u.Declare(pkg, name, t)
		// Eclipse calls the package `UML` in its UML form and `uml` in its Ecore form.
		u.Types["uml::"+name] = t
	}
	var classes, features []declaration
	for line := range strings.Lines(file.Text) {
		if strings.HasPrefix(line, " ") {
			for written := range strings.SplitSeq(line, ";") {
				features = append(features, u.addFeature(u.Classes[len(u.Classes)-1], strings.Fields(written)))
			}
			continue
		}
		switch words := strings.Fields(line); {
		case len(words) == 0 || words[0] == "#":
		case words[0] == "enum":
			enum := &model.Enum{Named: model.Named{Name: words[1]}, Package: pkg}
			for _, name := range words[2:] {
				enum.Literals = append(enum.Literals, &model.Literal{Named: model.Named{Name: name}, Enum: enum})
			}
			u.Enums = append(u.Enums, enum)
			declare(enum.Name, enum)
		default:
			class := &model.Class{Abstract: words[0] == "abstract", Package: pkg}
			if class.Abstract {
				words = words[1:]
			}
			class.Name = words[0]
			u.Classes = append(u.Classes, class)
			classes = append(classes, declaration{class: class, words: words[min(2, len(words)):]})
			declare(class.Name, class)
		}
	}
	for _, d := range classes {
		for _, name := range d.words {
			super := u.Class(name)
			d.class.Supers = append(d.class.Supers, model.Generalization{Class: super})
			super.Subs = append(super.Subs, d.class)
		}
	}
	for _, class := range u.Classes {
		class.Seal()
	}
	for _, d := range features {
		u.describe(d.feature, d.words)
	}
	return u
}

func (u *UML) addFeature(class *model.Class, words []string) declaration {
	f := &Feature{Property: &model.Property{Named: model.Named{Name: words[0]}, Owner: class}, Owns: words[1] == "owns"}
	class.Attributes = append(class.Attributes, f.Property)
	u.features[f.Property] = f
	if f.Owns {
		words = words[1:]
	}
	return declaration{feature: f, words: words[1:]}
}

var optional, many = model.Multiplicity{{Upper: 1}}, model.Multiplicity{{Upper: model.Many}}

func (u *UML) describe(f *Feature, words []string) {
	name := strings.TrimRight(words[0], "*[]")
	f.Member = u.Type(name)
	if f.Member == nil {
		panic("the UML metamodel has no type " + name)
	}
	f.Type = f.Member
	f.Multiplicity = optional
	if name != words[0] {
		kind := model.KindOf(strings.HasSuffix(words[0], "[]"), f.Member != model.String)
		f.Type = model.CollectionOf(kind, f.Member)
		f.Multiplicity = many
		u.Defaults[f.Property] = value.Arranged(kind, nil)
	}
	if f.Owns {
		f.Supersets = append(f.Supersets, u.needFeature(f.Owner, "ownedElement"))
	}
	for _, word := range words[1:] {
		switch word[0] {
		case '~':
			f.Inverse = u.needFeature(f.Member.(*model.Class), word[1:])
		case '^':
			f.Supersets = append(f.Supersets, u.needFeature(f.Owner, word[1:]))
		default:
			u.Defaults[f.Property], _ = f.Parse(word[1:])
		}
	}
}

func (u *UML) needFeature(class *model.Class, name string) *Feature {
	f := u.Feature(class, name)
	if f == nil {
		panic("the UML metamodel has no feature " + class.Name + "::" + name)
	}
	return f
}

// Parse reads one value of the feature as XMI spells it.
func (f *Feature) Parse(text string) (v value.Value, ok bool) {
	switch f.Member {
	case model.String:
		return value.String(text), true
	case model.Boolean:
		truth, err := strconv.ParseBool(text)
		return value.Bool(truth), err == nil
	case model.Real:
		return value.ParseDecimal(text)
	case model.Integer, model.UnlimitedNatural:
		if f.Member == model.UnlimitedNatural && (text == "*" || text == "-1") {
			return value.Unlimited{}, true
		}
		number, err := strconv.ParseInt(text, 10, 64)
		return value.Int(number), err == nil
	}
	if enum, isEnum := f.Member.(*model.Enum); isEnum && enum.Literal(text) != nil {
		return value.Enum{Literal: enum.Literal(text)}, true
	}
	return nil, false
}
