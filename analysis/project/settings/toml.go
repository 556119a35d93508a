package settings

import (
	"errors"
	"slices"

	"github.com/pelletier/go-toml/v2/unstable"

	"umlls/analysis/project/ignore"
	"umlls/lang/source"
)

// World is what settings can name.
type World interface {
	// DesignRules lists the names of the built-in ones.
	DesignRules() []string
	// Model, Folder and Baseline give the whole path that a file means by a name.
	// The error completes a sentence that starts with the name.
	Model(from *source.File, name string) (string, error)
	Folder(from *source.File, name string) (string, error)
	Baseline(from *source.File, name string) (string, error)
}

// unseen is a World in which no name is looked up.
type unseen struct{}

func (unseen) DesignRules() []string                         { return nil }
func (unseen) Model(*source.File, string) (string, error)    { return "", nil }
func (unseen) Folder(*source.File, string) (string, error)   { return "", nil }
func (unseen) Baseline(*source.File, string) (string, error) { return "", nil }

// Excluded reads just the patterns of a file, which are needed before any other file is found.
func Excluded(file *source.File) ignore.List { return Read(file, unseen{}, &source.Report{}).Exclude }

type reader struct {
	Settings
	file   *source.File
	parser unstable.Parser
	world  World
	report *source.Report
	// set holds where each setting is made, and ignored the tables that have had their message.
	set     map[string]source.Span
	ignored map[string]bool
}

// key is one part of a dotted key.
type key struct {
	name string
	at   source.Span
}

// Read reads a file up to its first syntax error.
func Read(file *source.File, world World, report *source.Report) Settings {
	r := &reader{file: file, world: world, report: report, set: map[string]source.Span{}, ignored: map[string]bool{}}
	r.Levels = map[source.Code]Level{}
	r.Rules = map[string]bool{}
	r.parser.Reset([]byte(file.Text))
	var table []key
	for r.parser.NextExpression() {
		line := r.parser.Expression()
		if line.Kind == unstable.KeyValue {
			r.entry(table, line)
			continue
		}
		table = r.keys(nil, line)
		if r.known(table[0]) && plainSettings[table[0].name].read != nil {
			r.misshapen(table[0])
			r.ignored[table[0].name] = true
		}
	}
	if problem, ok := errors.AsType[*unstable.ParserError](r.parser.Error()); ok {
		// The highlight is a part of the parser's text, so the room after it gives its place.
		start := len(file.Text)
		if problem.Highlight != nil {
			start = max(0, min(start, cap(r.parser.Data())-cap(problem.Highlight)))
		}
		const format = "this is not valid TOML: %s; a setting looks like `timeout = \"30s\"`"
		report.Errorf(file.Span(start, start), source.Syntax, format, problem.Message)
	}
	return r.Settings
}

func (r *reader) span(node *unstable.Node) source.Span {
	return r.file.Span(int(node.Raw.Offset), int(node.Raw.Offset+node.Raw.Length))
}

func (r *reader) keys(outer []key, node *unstable.Node) []key {
	keys := slices.Clone(outer)
	for parts := node.Key(); parts.Next(); {
		// No setting has three parts, so a third stands for any more.
		keys = append(keys[:min(len(keys), 2)], key{string(parts.Node().Data), r.span(parts.Node())})
	}
	return keys
}

// known reports whether an outermost key is one that umlls reads, and says so once if not.
func (r *reader) known(k key) bool {
	if r.ignored[k.name] || slices.Contains(names, k.name) {
		return !r.ignored[k.name]
	}
	r.ignored[k.name] = true
	switch {
	case slices.Contains(r.world.DesignRules(), k.name):
		r.report.Errorf(k.at, source.Unresolved, "`%s` needs the line `[design-rules]` above it", k.name)
	case slices.Contains(source.Codes, source.Code(k.name)) && k.name != string(source.DesignRule):
		r.report.Errorf(k.at, source.Unresolved, "`%s` needs the line `[severity]` above it", k.name)
	default:
		all := source.List(names, "and", len(names))
		r.report.Unknown(k.at, func() []string { return names }, "umlls has no setting `%s`, only %s", k.name, all)
	}
	return false
}

func (r *reader) entry(outer []key, line *unstable.Node) {
	keys := r.keys(outer, line)
	given := line.Value()
	first, last := keys[0], keys[len(keys)-1]
	plain, isPlain := plainSettings[first.name]
	switch {
	case !r.known(first):
	case isPlain && len(keys) == 1:
		if r.once(first, first.name) && !plain.read(r, first, given) {
			r.misshapen(first)
		}
	case isPlain:
		r.misshapen(first)
	case len(keys) == 1 && given.Kind == unstable.InlineTable:
		for entries := given.Children(); entries.Next(); {
			r.entry(keys, entries.Node())
		}
	case len(keys) != 2:
		r.report.Errorf(last.at, source.Type, "`[%s]` is a table with one line for each %s", first.name, tables[first.name].shape)
	case plainSettings[last.name].read != nil:
		const format = "`%s` must stand above the first table, or it is taken for a part of `[%s]`"
		r.report.Errorf(last.at, source.Unresolved, format, last.name, first.name)
	case !tables[first.name].read(r, last, given):
		r.report.Errorf(last.at, source.Type, "`%s` must be set to %s", last.name, tables[first.name].values)
	}
}

func (r *reader) misshapen(k key) {
	r.report.Errorf(k.at, source.Type, "`%s` must be set to %s", k.name, plainSettings[k.name].values)
}

// once reports whether a setting is new, and says so if it is not.
func (r *reader) once(k key, setting string) bool {
	earlier, isSet := r.set[setting]
	if isSet {
		r.report.Add(source.Errorf(k.at, source.WellFormedness, "`%s` is set twice", k.name).See(earlier, "it is first set here"))
	} else {
		r.set[setting] = k.at
	}
	return !isSet
}
