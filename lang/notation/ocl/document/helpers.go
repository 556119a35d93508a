package document

import (
	"maps"
	"path"
	"slices"
	"strings"

	"umlls/lang/core/model"
	"umlls/lang/notation/ocl"
	"umlls/lang/scan"
	"umlls/lang/source"
)

// helpersOf says, by path, which definitions each of a model's documents can use: those of the documents that it imports,
// and of those that import it. So two that never meet can mean different things by one name. Standard OCL has no
// `import`, and its tools load all documents together, so those with no such line can also use what only one circle of them defines.
func helpersOf(documents []*Document, m *model.Model) map[string]*ocl.Helpers {
	if len(documents) < 2 {
		return nil
	}
	s := newSharing(documents)
	homes, paths := map[string]*source.File{}, map[string]bool{}
	all := map[string]*ocl.Helpers{}
	for _, d := range documents {
		paths[d.Source.Path] = true
		all[d.Source.Path] = &ocl.Helpers{Held: map[string]string{}, Homes: homes, Documents: paths}
	}
	contested := s.contested(m)
	for name, circles := range s.circles {
		homes[name] = circles[0][0].Source
		var taken []string
		for i, circle := range circles {
			held := name
			if i > 0 && contested[name] {
				held = strings.TrimSuffix(circle[0].Source.Name(), Extension) + "::" + name
			}
			for held != name && slices.Contains(taken, held) {
				held = "_" + held
			}
			taken = append(taken, held)
			for _, d := range documents {
				own := all[d.Source.Path].Held
				sees := func(definer *Document) bool { return s.company[d][definer] || !contested[name] && areLoose(d, definer) }
				if slices.Contains(circle, d) || own[name] == "" && slices.ContainsFunc(circle, sees) {
					own[name] = held
				}
			}
		}
	}
	return all
}

// sharing is how a model's documents hang together.
type sharing struct {
	// company holds, for each document, those that are ever loaded with it.
	company map[*Document]map[*Document]bool
	// circles lists, for each name, the documents that define it, in groups that never meet.
	circles map[string][][]*Document
	defined map[*Document]map[string]definitions
}

// definitions is what one document says under one name.
type definitions struct {
	// contexts holds the `context` lines, and words those with the definitions.
	contexts, words []string
}

func areLoose(a, b *Document) bool {
	return !slices.ContainsFunc(slices.Concat(a.scopes, b.scopes), isImport)
}

// meet reports whether two documents mean one thing by a name. Among loose ones, a definition for another class is a redefinition.
func (s sharing) meet(a, b *Document, name string) bool {
	isShared := func(line string) bool { return slices.Contains(s.defined[b][name].contexts, line) }
	return s.company[a][b] || areLoose(a, b) && !slices.ContainsFunc(s.defined[a][name].contexts, isShared)
}

func newSharing(documents []*Document) sharing {
	s := sharing{map[*Document]map[*Document]bool{}, map[string][][]*Document{}, map[*Document]map[string]definitions{}}
	for _, d := range documents {
		s.company[d] = map[*Document]bool{}
		s.defined[d] = d.definitions()
	}
	for _, d := range documents {
		loaded := map[*Document]bool{}
		d.load(documents, loaded)
		for member := range loaded {
			maps.Copy(s.company[member], loaded)
		}
	}
	for _, d := range documents {
		for name := range s.defined[d] {
			meets := func(circle []*Document) bool {
				return slices.ContainsFunc(circle, func(other *Document) bool { return s.meet(d, other, name) })
			}
			var joined []*Document
			for _, circle := range s.circles[name] {
				if meets(circle) {
					joined = append(joined, circle...)
				}
			}
			s.circles[name] = append(slices.DeleteFunc(s.circles[name], meets), append(joined, d))
		}
	}
	return s
}

// load adds a document to a set, with all that it imports. An import that is no relative path goes by the file's name.
func (d *Document) load(documents []*Document, into map[*Document]bool) {
	if into[d] {
		return
	}
	into[d] = true
	for _, line := range d.Imports() {
		exact := path.Join(path.Dir(d.Source.Path), line.Name)
		isThere := slices.ContainsFunc(documents, func(other *Document) bool { return other.Source.Path == exact })
		base := line.Name[strings.LastIndexAny(line.Name, `/\`)+1:]
		for _, other := range documents {
			if other.Source.Path == exact || !isThere && strings.EqualFold(other.Source.Name(), strings.ReplaceAll(base, "%20", " ")) {
				other.load(documents, into)
			}
		}
	}
}

func (d *Document) definitions() map[string]definitions {
	all := map[string]definitions{}
	textOf := func(it *item) string { return d.Source.Text[it.first.Pos.Offset:max(it.first.Pos.Offset, it.end)] }
	line := ""
	for _, it := range d.items {
		if it.isLine() {
			line = textOf(it)
		} else if it.Definition != nil && !it.broken {
			name := ocl.NameOf(it.Definition.Name).Text
			own := all[name]
			own.contexts = append(own.contexts, strings.Join(wordsOf(line), " "))
			own.words = append(own.words, wordsOf(line+"\n"+textOf(it))...)
			all[name] = own
		}
	}
	return all
}

func wordsOf(text string) (words []string) {
	scanner := ocl.Lexicon.Scan(text)
	for token := scanner.Token(); !token.EOF(); token = scanner.Token() {
		if token.Type == scan.Ident {
			token.Value = ocl.NameOf(token).Text
		}
		words = append(words, token.Value)
	}
	return words
}

// contested holds the names by which two circles mean different things: in other words, or through a name that is contested.
func (s sharing) contested(m *model.Model) map[string]bool {
	contested, words := map[string]bool{}, map[string][]string{}
	for name, circles := range s.circles {
		for i, circle := range circles {
			var own []string
			for _, d := range circle {
				own = append(own, s.defined[d][name].words...)
			}
			contested[name] = contested[name] || i > 0 && !slices.Equal(own, words[name])
			words[name] = own
		}
	}
	for grown := true; grown; {
		grown = false
		for name, circles := range s.circles {
			if len(circles) > 1 && !contested[name] && slices.ContainsFunc(words[name], func(word string) bool { return contested[word] }) {
				contested[name], grown = true, true
			}
		}
	}
	// A definition may give a body to the model's own operation, or redefine that.
	for _, op := range m.Operations() {
		delete(contested, op.Name)
	}
	return contested
}
