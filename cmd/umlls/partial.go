package main

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"umlls/analysis/check"
	"umlls/analysis/query"
	"umlls/cmd/umlls/internal/render"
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
		question, said := subject.Question(c.expressionFile(i), texts[i], dialectNamed(dialect, subject.Dialect()))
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
	return c.conclude(problems, outcomeOf(problems))
}

const emptyState = "-- (no objects)\n"
