package render

import (
	"fmt"
	"slices"
	"strings"

	"umlls/analysis"
	"umlls/analysis/check"
	"umlls/lang/source"
)

// Summary counts a report's entries in one line, and then what the check leaves open. It says "no problems" only if that is nothing.
func Summary(s *analysis.Snapshot, entries []source.Entry) string {
	found, open := problems(entries), leftOpen(s)
	switch {
	case found != "":
	case len(s.Files()) == 0:
		return fmt.Sprintf("nothing was checked; %d skipped", len(s.Skipped()))
	case len(open) > 0:
		found = "no errors"
	default:
		found = "no problems"
	}
	summary := found + " in " + source.Count(len(s.Files()), "file")
	if len(open) > 0 {
		summary += "; " + strings.Join(open, ", ")
	}
	return summary
}

// problems counts the entries by severity, but for the notes that leftOpen counts.
func problems(list []source.Entry) string {
	var counted []source.Diagnostic
	for _, d := range list {
		if d.Severity != source.Information || !d.Skips() && d.Code != source.Undecided {
			counted = append(counted, d.Diagnostic)
		}
	}
	return bySeverity(counted)
}

func bySeverity(list []source.Diagnostic) string {
	var counts [3]int
	for _, d := range list {
		counts[d.Severity]++
	}
	var parts []string
	for severity, noun := range []string{"error", "warning", "note"} {
		if counts[severity] > 0 {
			parts = append(parts, source.Count(counts[severity], noun))
		}
	}
	return source.List(parts, "and", 3)
}

func leftOpen(s *analysis.Snapshot) []string {
	var parts []string
	count := func(n int, what string) {
		if n > 0 {
			parts = append(parts, fmt.Sprint(n, " ", what))
		}
	}
	count(s.Acceptance().Known, "accepted in the baseline")
	count(s.Acceptance().Gone, "in the baseline no longer found")
	count(len(s.Skipped()), "skipped")
	count(undecided(s), "undecided")
	count(bounded(s.Verdicts()), "checked only within bounds")
	if s.OverBudget {
		parts = append(parts, "the budget ran out")
	}
	if !s.Solved {
		parts = append(parts, "the solver was not run")
	}
	return parts
}

// undecided counts the `unknown` verdicts, and the open questions that have a note and no verdict.
func undecided(s *analysis.Snapshot) int {
	n := 0
	counted := map[source.Span]bool{}
	for _, v := range s.Verdicts() {
		counted[v.At.Outer()] = counted[v.At.Outer()] || !v.Proved
		if v.Verdict == "unknown" {
			n++
		}
	}
	for _, d := range s.Diagnostics() {
		if d.Code == source.Undecided && !counted[d.Span] {
			n++
		}
	}
	return n
}

func bounded(verdicts []check.Verdict) int {
	return len(slices.DeleteFunc(slices.Clone(verdicts), func(v check.Verdict) bool { return v.Proved || v.Verdict == "unknown" }))
}
