package operations

import (
	"context"
	"iter"
	"slices"
	"strings"

	"umlls/analysis/analyzers/executability"
	"umlls/analysis/analyzers/executability/mend"
	"umlls/analysis/analyzers/executability/tables"
	"umlls/analysis/fix"
	"umlls/analysis/project"
	"umlls/lang/core/model"
	"umlls/lang/notation"
	"umlls/lang/source"
)

const (
	// MaxForms bounds how many forms of one proposal are tried.
	MaxForms = 6
	// maxFollowUps bounds the chain of fixes that one fix may call for.
	maxFollowUps = 3
)

// Version is one text of an operation, with what the engine says of it.
type Version struct {
	Model *notation.Model
	Op    *model.Operation
	executability.Result
}

// Certain counts the findings that hold for every run.
func (v *Version) Certain() (count int) {
	for _, f := range v.Findings {
		if f.Always {
			count++
		}
	}
	return count
}

func (v *Version) canChange(ctx context.Context) bool {
	return executability.CanChange(ctx, v.Model.Model, v.Op, v.Constructs)
}

// LacksGoodRun reports whether every run that was found and that changes the state is bad.
func (v *Version) LacksGoodRun() bool {
	return v.Verdict == executability.NonExecutable || v.Verdict == executability.NoGoodRunWithinBounds
}

// Mender tries repairs on copies of the text. It serves one goroutine.
type Mender struct {
	notations notation.Registry
	fork      *project.Fork
	// results may be nil.
	results *executability.Cache
}

// NewMender makes a mender for the models of a project.
func NewMender(p *project.Project) *Mender { return &Mender{notations: p.Notations, fork: p.Fork()} }

// trial is a fix that works, with the operation as it leaves it.
type trial struct {
	source.Fix
	after *Version
	// binds says that the fix only passes the proof obligation on to callers.
	binds bool
}

// preferred gives the first fix whose consequences further fixes can end or, failing that, the first that
// makes things better. It gives none if each would only trade the finding for others.
func (m *Mender) preferred(ctx context.Context, before *Version, finding executability.Finding) []source.Fix {
	var better []source.Fix
	for t := range m.trials(ctx, before, finding) {
		t.Preferred = true
		if m.settles(ctx, before, finding, t.after) != nil {
			return []source.Fix{t.Fix}
		}
		if better == nil && (len(t.after.Findings) < len(before.Findings) || t.after.Certain() < before.Certain()) {
			better = []source.Fix{t.Fix}
		}
	}
	return better
}

// settles follows up on the fix of a finding until all findings that it brought are gone. It gives the operation then, or nil.
func (m *Mender) settles(ctx context.Context, before *Version, mended executability.Finding, after *Version) *Version {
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
func (m *Mender) followUp(ctx context.Context, now *Version, finding executability.Finding) *Version {
	for next := range m.trials(ctx, now, finding) {
		if !next.binds {
			return next.after
		}
	}
	return nil
}

// countFindings counts an operation's findings about the constraint of another.
func countFindings(in *Version, like executability.Finding) (count int) {
	for _, f := range in.Findings {
		if f.Constraint.Name() == like.Constraint.Name() {
			count++
		}
	}
	return count
}

// trials yields, for each proposal, the first form that works.
func (m *Mender) trials(ctx context.Context, before *Version, finding executability.Finding) iter.Seq[trial] {
	return func(yield func(trial) bool) {
		// What a constructor leaves unset is blamed on no action of its body.
		if ctx.Err() != nil || finding.Action.Span() == before.Op.At {
			return
		}
		syntax := m.notations.Repairs(before.Model, before.Op, finding.Constraint.At())
		tried := map[string]bool{}
		for _, proposal := range mend.Proposals(ProblemOf(before.Op, finding)) {
			forms := 0
			for _, form := range proposal {
				fix, err := form.Write(syntax)
				fix = fix.Outer()
				if err != nil || tried[editsKey(fix)] || forms == MaxForms || ctx.Err() != nil {
					continue
				}
				tried[editsKey(fix)] = true
				forms++
				if after := m.try(ctx, before, fix); after != nil && Mends(ctx, before, after, finding) {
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
func (m *Mender) try(ctx context.Context, before *Version, change source.Fix) *Version {
	after, works := fix.Try(ctx, m.fork, before.Model, change)
	if !works {
		return nil
	}
	at, _ := fix.NewMapper(change).Move(before.Op.At)
	return m.recheck(ctx, after, before.Findings, func(op *model.Operation) bool { return fix.PlaceOf(op.At) == at })
}

// recheck checks one operation of a changed model, which may be near some earlier findings. It gives nil if there is none.
func (m *Mender) recheck(
	ctx context.Context, in *notation.Model, earlier []executability.Finding, wanted func(*model.Operation) bool,
) *Version {
	for _, op := range tables.Operations(in.Model) {
		if wanted(op) {
			return &Version{in, op, executability.Recheck(ctx, in.Model, op, m.results, earlier)}
		}
	}
	return nil
}

// Mends reports whether a finding is gone, and the operation can still do something.
func Mends(ctx context.Context, before, after *Version, finding executability.Finding) bool {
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
		isNew := func(f executability.Finding) bool { return countFindings(before, f) == 0 }
		return after.NoRun == nil && before.LacksGoodRun() || slices.ContainsFunc(after.Findings, isNew)
	}
	return after.Verdict == executability.Weak
}

// ProblemOf says what the tables need to know of a finding, to propose repairs.
func ProblemOf(op *model.Operation, finding executability.Finding) mend.Problem {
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
