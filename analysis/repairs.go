package analysis

import (
	"context"
	"iter"
	"slices"
	"strings"

	"umlls/analysis/analyzers/executability"
	"umlls/analysis/analyzers/executability/mend"
	"umlls/analysis/analyzers/executability/tables"
	"umlls/lang/core/model"
	"umlls/lang/core/repair"
	alfwrite "umlls/lang/notation/alf/write"
	usewrite "umlls/lang/notation/use/write"
	"umlls/lang/source"
)

const (
	// maxForms bounds how many forms of one proposal are tried.
	maxForms = 6
	// maxFollowUps bounds the chain of fixes that one fix may call for.
	maxFollowUps = 3
)

// version is one text of an operation, with what the engine says of it.
type version struct {
	loaded *loadedModel
	op     *model.Operation
	executability.Result
}

// certain counts the findings that hold for every run.
func (v *version) certain() (count int) {
	for _, f := range v.Findings {
		if f.Always {
			count++
		}
	}
	return count
}

func (v *version) canChange(ctx context.Context) bool {
	return executability.CanChange(ctx, v.loaded.model, v.op, v.Constructs)
}

// lacksGoodRun reports whether every run that was found and that changes the state is bad.
func (v *version) lacksGoodRun() bool {
	return v.Verdict == executability.NonExecutable || v.Verdict == executability.NoGoodRunWithinBounds
}

// mender tries repairs on copies of the text. It serves one goroutine.
type mender struct {
	scratch Workspace
	// results may be nil.
	results *executability.Cache
}

// trial is a fix that works, with the operation as it leaves it.
type trial struct {
	source.Fix
	after *version
	// binds says that the fix only passes the duty on to callers.
	binds bool
}

// preferred gives the first fix whose consequences further fixes can end or, failing that, the first that
// makes things better. It gives none if each would only trade the finding for others.
func (m *mender) preferred(ctx context.Context, before *version, finding executability.Finding) []source.Fix {
	var better []source.Fix
	for t := range m.trials(ctx, before, finding) {
		if t.Preferred = true; m.settles(ctx, before, finding, t.after) != nil {
			return []source.Fix{t.Fix}
		}
		if better == nil && (len(t.after.Findings) < len(before.Findings) || t.after.certain() < before.certain()) {
			better = []source.Fix{t.Fix}
		}
	}
	return better
}

// settles follows up on the fix of a finding until all findings that it brought are gone. It gives the operation then, or nil.
func (m *mender) settles(ctx context.Context, before *version, mended executability.Finding, after *version) *version {
	for left := maxFollowUps; after != nil; left-- {
		i := slices.IndexFunc(after.Findings, func(f executability.Finding) bool {
			more := countFindings(after, f) - countFindings(before, f)
			return more > 0 || more == 0 && f.Constraint.Name() == mended.Constraint.Name()
		})
		if i < 0 {
			return after
		} else if left == 0 {
			break
		}
		after = m.followUp(ctx, after, after.Findings[i])
	}
	return nil
}

// followUp applies the first fix within the operation's own text. It gives nil if there is none.
func (m *mender) followUp(ctx context.Context, now *version, finding executability.Finding) *version {
	for next := range m.trials(ctx, now, finding) {
		if !next.binds {
			return next.after
		}
	}
	return nil
}

// countFindings counts an operation's findings about the constraint of another.
func countFindings(in *version, like executability.Finding) (count int) {
	for _, f := range in.Findings {
		if f.Constraint.Name() == like.Constraint.Name() {
			count++
		}
	}
	return count
}

// trials yields, for each proposal, the first form that works.
func (m *mender) trials(ctx context.Context, before *version, finding executability.Finding) iter.Seq[trial] {
	return func(yield func(trial) bool) {
		// What a constructor leaves unset is blamed on no action of its body.
		if ctx.Err() != nil || finding.Action.Span() == before.op.At {
			return
		}
		syntax, tried := syntaxOf(before, finding), map[string]bool{}
		for _, proposal := range mend.Proposals(problemOf(before.op, finding)) {
			forms := 0
			for _, form := range proposal {
				fix, err := form.Write(syntax)
				if fix = fix.Outer(); err != nil || tried[editsKey(fix)] || forms == maxForms || ctx.Err() != nil {
					continue
				}
				tried[editsKey(fix)], forms = true, forms+1
				if after := m.try(ctx, before, fix); after != nil && mends(ctx, before, after, finding) {
					if !yield(trial{fix, after, form.Precondition != nil}) {
						return
					}
					break
				}
			}
		}
	}
}

func editsKey(fix source.Fix) string {
	var key strings.Builder
	for _, edit := range fix.Edits {
		key.WriteString(edit.Span.File.Line(edit.Span.Line()).Text() + "\x00" + edit.Text + "\x00")
	}
	return key.String()
}

// try checks an operation as a fix would leave it. It gives nil if the text then has a new error.
func (m *mender) try(ctx context.Context, before *version, fix source.Fix) *version {
	loaded := m.scratch.edited(ctx, before.loaded, fix)
	if loaded == nil {
		return nil
	}
	at := before.op.At.Outer()
	op := operationAt(tables.Operations(loaded.model), at.File.Path, moved(fix, at.File, at.Start))
	if op == nil {
		return nil
	}
	return &version{loaded, op, executability.Recheck(ctx, loaded.model, op, m.results, before.Findings)}
}

// mends reports whether a finding is gone, and the operation can still do something.
func mends(ctx context.Context, before, after *version, finding executability.Finding) bool {
	if countFindings(after, finding) >= countFindings(before, finding) {
		return false
	}
	switch after.Verdict {
	case executability.Strong:
		return after.canChange(ctx)
	case executability.Unknown, executability.NoFaultWithinBounds:
		// The search that showed the finding no longer does, unless it was cut short.
		return ctx.Err() == nil && after.canChange(ctx)
	case executability.NonExecutable, executability.NoGoodRunWithinBounds:
		// Its other findings show that it still does something, and each has fixes of its own.
		return after.NoRun == nil && before.lacksGoodRun() || slices.ContainsFunc(after.Findings, func(f executability.Finding) bool { return countFindings(before, f) == 0 })
	}
	return after.Verdict == executability.Weak
}

func problemOf(op *model.Operation, finding executability.Finding) mend.Problem {
	problem := mend.Problem{Operation: op, Action: finding.Action}
	switch c := finding.Constraint; {
	case c.Invariant != nil:
		problem.Name, problem.Rules = c.Invariant.Name, tables.OfInvariant(c.Invariant)
	case c.Property != nil:
		problem.Name, problem.Rules = c.Property.Name, tables.OfProperty(c.Property)
	case c.Parts != nil:
		problem.Name, problem.Rules = c.Parts.Name, tables.OfParts(c.Parts)
	case c.Post != nil && !c.OnTheWay:
		problem.Name, problem.Post = c.Post.Name, c.Post
	}
	return problem
}

// syntaxOf gives the notation of an operation. In Alf, a precondition goes beside the constraint, or else to the first document.
func syntaxOf(checked *version, finding executability.Finding) repair.Syntax {
	if checked.op.Notation == model.InUSE {
		return usewrite.Syntax{}
	}
	var home *source.File
	for _, document := range checked.loaded.parts.documents {
		if home == nil || document.Source == finding.Constraint.At().File {
			home = document.Source
		}
	}
	return alfwrite.For(checked.op, home)
}
