package query

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"umlls/analysis/analyzers/partial"
	"umlls/analysis/check"
	"umlls/analysis/project"
	"umlls/analysis/project/settings"
	"umlls/lang/core/model"
	"umlls/lang/core/state"
	"umlls/lang/core/uncertain"
	"umlls/lang/notation"
	"umlls/lang/notation/mavo"
	"umlls/lang/notation/use"
	"umlls/lang/source"
)

// Partial is the one partial model that a command is about.
type Partial struct {
	// Errors lists what is wrong with the text of its file and metamodel. With any, nothing else may be asked.
	Errors []source.Diagnostic

	file     *notation.PartialModels
	subject  partial.Subject
	settings settings.Settings
}

// Partial finds a partial model by name, or the only one if the name is empty.
func (s Questions) Partial(name string) (*Partial, error) {
	var found []*Partial
	var files []*notation.PartialModels
	var names []string
	for _, f := range s.partials() {
		text := f.Syntax.(*mavo.File)
		wrong := textErrors([]*source.Report{&f.Report})
		if len(wrong) > 0 && (name == "" || text.Model(name) != nil || f.Metamodel == nil) {
			return &Partial{Errors: wrong}, nil
		}
		for _, m := range f.Models {
			names = append(names, m.Name)
			if name == "" || name == m.Name {
				found, files = append(found, s.partial(f, m)), append(files, f)
			}
		}
	}
	switch {
	case len(found) == 1:
		return found[0], nil
	case names == nil:
		return nil, errors.New("there is no partial model here; name a .mavo file that declares one")
	case found == nil:
		return nil, fmt.Errorf("there is no partial model `%s`, only %s", name, source.List(names, "and", 8))
	case name != "":
		return nil, project.Ambiguous("file with that partial model", files)
	}
	return nil, fmt.Errorf("there is more than one partial model here (%s); choose one with --partial", source.List(names, "and", 8))
}

func (s Questions) partial(file *notation.PartialModels, m *uncertain.Model) *Partial {
	return &Partial{file: file, subject: partial.Subject{Metamodel: file.Metamodel, Model: m}, settings: s.Settings(file.File)}
}

func (p *Partial) text() *mavo.File { return p.file.Syntax.(*mavo.File) }

// Dialect is the one that the metamodel is written in.
func (p *Partial) Dialect() model.Dialect { return p.file.Dialect }

// Question reads a Boolean expression, in which the model's objects go by their names. It gives nil if that has errors.
// Only the last one that was read can be asked.
func (p *Partial) Question(name, text string, dialect model.Dialect) (*model.Code, []source.Diagnostic) {
	var report source.Report
	file := source.NewFile(name, text)
	p.file = mavo.Widened(p.file, file)
	p.subject = partial.Subject{Metamodel: p.file.Metamodel, Model: p.text().Model(p.subject.Name)}
	return p.text().Question(file, p.subject.Model, dialect, &report), report.Diagnostics
}

// Reply says in which concretizations a question is true.
type Reply struct {
	// Verdict is "true", "false", "maybe" or "unknown", and Words says it in full with its basis.
	Verdict, Words string
	Proved         bool
	Bounds         map[string]int
	// Yes is a concretization in which it is true, and No one in which it is not. Either may be nil.
	Yes, No *state.State
}

// Ask answers a question. It fails if the model has no concretization, of which anything would hold.
func (p *Partial) Ask(ctx context.Context, question *model.Code, options check.Options) (Reply, error) {
	options = options.Under(p.settings)
	ctx, cancel := options.Limit(ctx)
	defer cancel()
	yes, no := p.subject.Ask(ctx, question)
	var reply Reply
	if yes.Found != nil {
		reply.Yes = yes.Found.State
	}
	if no.Found != nil {
		reply.No = no.Found.State
	}
	switch reason := cmp.Or(yes.Reason, no.Reason); {
	case reason != nil:
		reply.Verdict, reply.Words = "unknown", "unknown, because "+options.Explain(reason)
	case yes.Found != nil && no.Found != nil:
		reply.Verdict, reply.Proved, reply.Words = "maybe", true, "maybe: true in some concretizations and not in others (proved)"
	case yes.Found != nil:
		reply.Verdict = "true"
		reply.Proved, reply.Bounds = no.Proved, no.Bounds
		reply.Words = "true in every concretization (" + partial.Basis(no) + ")"
	case no.Found != nil:
		reply.Verdict = "false"
		reply.Proved, reply.Bounds = yes.Proved, yes.Bounds
		reply.Words = "true in no concretization (" + partial.Basis(yes) + ")"
	default:
		if yes.Proved {
			yes = no
		}
		return reply, fmt.Errorf("%s has no concretization (%s); `umlls check` says why", p.subject.Name, partial.Basis(yes))
	}
	return reply, nil
}

// Find gives up to count concretizations in which a condition, if any, is true. If it gives fewer, the error says why.
func (p *Partial) Find(ctx context.Context, count int, where *model.Code, options check.Options) ([]*state.State, error) {
	options = options.Under(p.settings)
	ctx, cancel := options.Limit(ctx)
	defer cancel()
	found, err := p.subject.Find(ctx, count, where)
	var states []*state.State
	for _, c := range found {
		states = append(states, c.State)
	}
	if err != nil {
		err = errors.New(options.Explain(err))
	}
	return states, err
}

// Script writes a concretization as a SOIL script.
func (p *Partial) Script(found *state.State) string { return use.WriteState(p.file.Metamodel, found) }
