// Package settings reads `umlls.toml`, and says with its place what is wrong in one.
// It must not know where that file is looked for, or what a rule does.
package settings

import (
	"errors"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"umlls/lang/source"
)

// FileName is what a file of settings is called.
const FileName = "umlls.toml"

const rulesTable = "design-rules"

// Settings is what one file sets.
type Settings struct {
	// Off names the built-in design rules that are switched off.
	Off []string
}

type reader struct {
	Settings
	file   *source.File
	parser unstable.Parser
	rules  []string
	report *source.Report
	// set holds where each rule is switched, and ignored the tables that have had their message.
	set     map[string]source.Span
	ignored map[string]bool
}

// key is one part of a dotted key.
type key struct {
	name string
	at   source.Span
}

// Read reads a file up to its first syntax error. rules are the names of the built-in design rules.
func Read(file *source.File, rules []string, report *source.Report) Settings {
	r := &reader{file: file, rules: rules, report: report, set: map[string]source.Span{}, ignored: map[string]bool{}}
	r.parser.Reset([]byte(file.Text))
	var table []key
	for r.parser.NextExpression() {
		if line := r.parser.Expression(); line.Kind == unstable.KeyValue {
			r.entry(table, line)
		} else {
			table = r.keys(nil, line)
			r.known(table[0])
		}
	}
	if problem, ok := errors.AsType[*unstable.ParserError](r.parser.Error()); ok {
		// The highlight is a part of the parser's text, so the room after it gives its place.
		start := len(file.Text)
		if problem.Highlight != nil {
			start = min(start, cap(r.parser.Data())-cap(problem.Highlight))
		}
		report.Errorf(file.Span(start, start), source.Syntax, "this is not valid TOML: %s; a setting looks like `oneWhole = false`", problem.Message)
	}
	return r.Settings
}

func (r *reader) keys(outer []key, node *unstable.Node) []key {
	keys := slices.Clone(outer)
	for parts := node.Key(); parts.Next(); {
		raw := parts.Node().Raw
		keys = append(keys, key{string(parts.Node().Data), r.file.Span(int(raw.Offset), int(raw.Offset+raw.Length))})
	}
	return keys
}

// known reports whether an outermost key is one that umlls reads, and says so once if not.
func (r *reader) known(k key) bool {
	if k.name == rulesTable || r.ignored[k.name] {
		return k.name == rulesTable
	}
	r.ignored[k.name] = true
	if slices.Contains(r.rules, k.name) {
		r.report.Errorf(k.at, source.Unresolved, "`%s` needs the line `[%s]` above it", k.name, rulesTable)
	} else {
		r.report.Unknown(k.at, func() []string { return []string{rulesTable} }, "umlls has no setting `%s`, only the table `[%s]`", k.name, rulesTable)
	}
	return false
}

func (r *reader) entry(outer []key, line *unstable.Node) {
	keys, given := r.keys(outer, line), line.Value()
	last := keys[len(keys)-1]
	switch {
	case !r.known(keys[0]):
	case len(keys) == 1 && given.Kind == unstable.InlineTable:
		for entries := given.Children(); entries.Next(); {
			r.entry(keys, entries.Node())
		}
	case len(keys) != 2:
		r.report.Errorf(last.at, source.Type, "`[%s]` is a table with one line for each rule, such as `oneWhole = false`", rulesTable)
	default:
		r.rule(last, given)
	}
}

func (r *reader) rule(k key, given *unstable.Node) {
	// A report names a rule with its metaclass, so that spelling is taken too.
	name := k.name[strings.LastIndex(k.name, ":")+1:]
	switch earlier, isSet := r.set[name]; {
	case !slices.Contains(r.rules, name):
		r.report.Unknown(k.at, func() []string { return r.rules }, "there is no built-in design rule `%s`", k.name)
	case given.Kind != unstable.Bool:
		r.report.Errorf(k.at, source.Type, "`%s` must be set to `true` or `false`, without quotes", name)
	case isSet:
		r.report.Add(source.Errorf(k.at, source.WellFormedness, "`%s` is set twice", name).See(earlier, "it is first set here"))
	default:
		if r.set[name] = k.at; string(given.Data) == "false" {
			r.Off = append(r.Off, name)
		}
	}
}
