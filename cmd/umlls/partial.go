package main

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"umlls/analysis"
	"umlls/analysis/check"
	"umlls/analysis/query"
	"umlls/cmd/umlls/internal/disk"
	"umlls/cmd/umlls/internal/render"
	"umlls/lang/core/model"
	"umlls/lang/core/state"
	"umlls/lang/source"
)

func addPartial(command *cobra.Command) *string {
	return command.Flags().String("partial", "", "choose a partial model by its `name`")
}

// meansPartial reports whether a command line asks about a partial model, and not about the metamodel beside it.
func meansPartial(paths []string, name string) bool {
	return name != "" || slices.ContainsFunc(paths, func(path string) bool { return strings.EqualFold(filepath.Ext(path), ".mavo") })
}

func (c console) partial(ctx context.Context, paths []string, name string) (*query.Partial, error) {
	snapshot, err := c.read(ctx, paths)
	if err != nil {
		return nil, err
	}
	return snapshot.Partial(name)
}

// concretizations is what `find` does with a partial model.
func (c console) concretizations(
	ctx context.Context, subject *query.Partial, count int, where, format string, options check.Options,
) error {
	problems := subject.Errors
	var condition *model.Code
	if where != "" && len(problems) == 0 {
		condition, problems = subject.Question(disk.Path(c.folder, "--where"), where, subject.Dialect())
	}
	var states []*state.State
	outcome := outcomeOf(problems)
	if outcome == nil {
		var why error
		if states, why = subject.Find(ctx, count, condition, options); len(states) == 0 {
			_, _ = fmt.Fprintf(c.err, "umlls: found no concretization: %s\n", render.Printable(why.Error()))
			outcome = errFound
		} else if why != nil {
			_, _ = fmt.Fprintf(c.err, "umlls: found only %s: %s\n", source.Count(len(states), "concretization"), render.Printable(why.Error()))
		}
	}
	if format == "json" {
		return cmp.Or(render.StatesAsJSON(c.out, states, render.Namer(c.name).Diagnostics(problems)), outcome)
	}
	c.writeStates(subject.Script, states, format)
	return cmp.Or(c.text(c.err).Diagnostics(problems), outcome)
}

type reply struct {
	result
	Basis  string         `json:"basis,omitempty"`
	Bounds map[string]int `json:"bounds,omitempty"`
	Words  string         `json:"message,omitempty"`
	Yes    string         `json:"trueIn,omitempty"`
	No     string         `json:"falseIn,omitempty"`
}

// questions is what `eval` does with a partial model.
func (c console) questions(
	ctx context.Context, subject *query.Partial, texts []string, dialect, format string, options check.Options,
) error {
	problems, replies := subject.Errors, []reply{}
	for i := 0; i < len(texts) && len(subject.Errors) == 0; i++ {
		meant := map[string]model.Dialect{"": subject.Dialect(), "ocl": model.OCL, "use": model.USE}[dialect]
		question, said := subject.Question(disk.Path(c.folder, fmt.Sprintf("expression %d", i+1)), texts[i], meant)
		var answer query.Reply
		if question != nil {
			var err error
			if answer, err = subject.Ask(ctx, question, options); err != nil {
				said = append(said, source.Errorf(question.Expr.Span(), source.NotEvaluable, "this has no answer, because %s", err))
			}
		}
		r := reply{result: resultOf(query.Answer{Problems: said, Failed: true})}
		if answer.Verdict != "" {
			r.Value, r.Type, r.Words = answer.Verdict, "Boolean", answer.Words
			r.Basis, r.Bounds = check.Verdict{Proved: answer.Proved}.Basis(), answer.Bounds
		}
		if answer.Yes != nil && answer.No != nil {
			r.Yes, r.No = subject.Script(answer.Yes), subject.Script(answer.No)
		}
		problems, replies = append(problems, said...), append(replies, r)
	}
	if format == "json" {
		return cmp.Or(render.JSON(c.out, struct {
			Results     []reply             `json:"results"`
			Diagnostics []render.Diagnostic `json:"diagnostics"`
		}{replies, render.Namer(c.name).Diagnostics(subject.Errors)}), outcomeOf(problems))
	}
	for _, r := range replies {
		if r.Value != "" {
			_, _ = fmt.Fprintln(c.out, render.Printable(r.Words))
		}
		if r.Value == "maybe" {
			_, _ = fmt.Fprintf(c.out, "-- true in:\n%s-- not true in:\n%s", cmp.Or(r.Yes, emptyState), cmp.Or(r.No, emptyState))
		}
	}
	return cmp.Or(c.text(c.err).Diagnostics(problems), outcomeOf(problems))
}

const emptyState = "-- (no objects)\n"

func (c console) applyCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "apply [PATH...]",
		Short:   "Apply refinement rules to a partial model until none changes it",
		Example: examples("apply plan.mavo --partial Draft --rule Settle --write"),
	}
	name := addPartial(command)
	names := command.Flags().StringArray("rule", nil, "apply the rule of this `name`; repeatable (default all in the file)")
	write := command.Flags().Bool("write", false, "add the result to the file, and print no result")
	options := c.addTimeout(command)
	command.RunE = func(command *cobra.Command, paths []string) error {
		subject, err := c.partial(command.Context(), paths, *name)
		if err != nil {
			return err
		}
		if len(subject.Errors) > 0 {
			return cmp.Or(c.text(c.err).Diagnostics(subject.Errors), errFound)
		}
		rules, err := subject.Rules(*names)
		if err != nil {
			return err
		}
		done, err := subject.Apply(command.Context(), rules, *options)
		if err != nil {
			_, _ = fmt.Fprintln(c.err, "umlls:", render.Printable(err.Error()))
			return errFound
		}
		if done.Steps == nil {
			_, _ = fmt.Fprintln(c.err, "umlls: no rule changes this partial model")
			return nil
		}
		if err := c.deliver(command.Context(), done, *write); err != nil {
			return err
		}
		for _, doubt := range subject.Doubts(command.Context(), done, *options) {
			_, _ = fmt.Fprintln(c.err, "umlls:", render.Printable(doubt))
			err = errFound
		}
		return err
	}
	return command
}

func (c console) deliver(ctx context.Context, done query.Application, write bool) error {
	file := done.Edit.Span.File
	if !write {
		_, _ = fmt.Fprint(c.out, done.Text)
	} else if err := c.rewrite(ctx, []analysis.Change{{Before: file, After: file.Text + done.Edit.Text}}); err != nil {
		return err
	}
	_, _ = fmt.Fprintf(c.err, "umlls: applied %s\n", render.Printable(done.Tally()))
	return nil
}
