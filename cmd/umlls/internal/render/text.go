package render

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"

	"github.com/fatih/color"
	"github.com/mattn/go-runewidth"

	"umlls/analysis/check"
	"umlls/lang/source"
)

// Text writes diagnostics as a compiler does: the source line, a caret, and the cause beneath.
type Text struct {
	Out    io.Writer
	Name   Namer
	Colour bool
}

const (
	maxRelated = 12
	// A longer source line is shown as a window round its caret.
	maxLineBytes = 160
)

var severityColours = [...]color.Attribute{source.Error: color.FgRed, source.Warning: color.FgYellow, source.Information: color.FgBlue}

func (t Text) paint(text string, attributes ...color.Attribute) string {
	if !t.Colour {
		return text
	}
	brush := color.New(attributes...)
	brush.EnableColor()
	return brush.Sprint(text)
}

// Printable replaces the control characters with which a file could steer a terminal.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return unicode.ReplacementChar
		}
		return r
	}, strings.ReplaceAll(text, "\t", "    "))
}

func (t Text) where(at source.Span) string {
	line, column := at.File.Position(at.Start)
	return fmt.Sprintf("%s:%d:%d", Printable(t.Name(at.File)), line, column)
}

func (t Text) heading(d source.Diagnostic) string {
	kind := t.paint(fmt.Sprintf("%s[%s]", d.Severity, d.Code), severityColours[d.Severity], color.Bold)
	return fmt.Sprintf("%s: %s: %s\n", t.paint(t.where(d.Span), color.Bold), kind, t.paint(Printable(d.Message), color.Bold))
}

// Diagnostic writes one diagnostic and an empty line.
func (t Text) Diagnostic(d source.Diagnostic) error {
	var b strings.Builder
	tint := severityColours[d.Severity]
	b.WriteString(t.heading(d))
	number := strconv.Itoa(d.Span.Line())
	margin := strings.Repeat(" ", len(number)+2)
	if d.Span.File.Text != "" {
		before, marked, after := excerpt(d.Span)
		carets := strings.Repeat(" ", runewidth.StringWidth(before)) +
			t.paint(strings.Repeat("^", max(1, runewidth.StringWidth(marked))), tint, color.Bold)
		fmt.Fprintf(&b, " %s %s\n%s%s %s\n",
			t.paint(number+" |", color.FgCyan), strings.TrimRight(before+marked+after, " "), margin, t.paint("|", color.FgCyan), carets)
	}
	section := func(title string, lines []string) {
		for i, line := range lines {
			label := strings.Repeat(" ", len("= cause:"))
			if i == 0 {
				label = t.paint(fmt.Sprintf("%-8s", "= "+title+":"), color.FgCyan)
			}
			fmt.Fprintf(&b, "%s%s %s\n", margin, label, line)
		}
	}
	cause := d.Cause
	if d.CauseTitles != nil {
		cause = d.CauseTitles
	}
	if len(cause) > 0 {
		section("cause", []string{Printable(source.List(cause, "and", maxRelated))})
	}
	section("why", each(d.Explanation, t.step))
	section("see", t.related(d.Related))
	fixes := each(d.Fixes, func(f source.Fix) string { return Printable(f.Title) })
	if d.FixesTimedOut && len(fixes) == 0 {
		fixes = []string{"the time ran out before one was found; --timeout raises that limit"}
	}
	section("fix", fixes)
	_, err := io.WriteString(t.Out, b.String()+"\n")
	return err
}

func (t Text) step(s source.Step) string {
	text := Printable(s.Text)
	if s.Code != "" {
		text = strings.TrimRight(t.paint(Printable(s.Code), color.Bold)+"  "+text, " ")
	}
	return strings.Repeat("  ", s.Depth) + text
}

func (t Text) related(list []source.Related) []string {
	line := func(r source.Related) string { return t.where(r.Span) + ": " + Printable(r.Message) }
	if len(list) <= maxRelated {
		return each(list, line)
	}
	// The last one leads to the rule.
	return append(each(list[:maxRelated-2], line), fmt.Sprintf("and %d more", len(list)-maxRelated+1), line(list[len(list)-1]))
}

// excerpt splits the first line of a span into what is before, in and after it.
func excerpt(at source.Span) (before, marked, after string) {
	line, text := at.File.Line(at.Line()), at.File.Text
	start := min(at.Start, line.End)
	end := min(at.End, line.End)
	before, marked, after = text[line.Start:start], text[start:end], text[end:line.End]
	if len(before) > maxLineBytes {
		before = "…" + strings.ToValidUTF8(before[len(before)-maxLineBytes/2:], "")
	}
	if len(marked) > maxLineBytes {
		after = ""
	}
	cut := func(part string) string {
		if len(part) > maxLineBytes {
			return strings.ToValidUTF8(part[:maxLineBytes], "") + "…"
		}
		return part
	}
	return Printable(before), Printable(cut(marked)), Printable(cut(after))
}

// Diagnostics writes several diagnostics, folded.
func (t Text) Diagnostics(list []source.Diagnostic) error { return t.Entries(source.Fold(list)) }

// Entries writes a report's findings. The notes on missing operations and on what was skipped come last, a line each.
func (t Text) Entries(entries []source.Entry) error {
	var missing, skipped strings.Builder
	for _, entry := range entries {
		switch d := entry.Diagnostic; {
		case d.Code == source.Incomplete:
			if len(entry.Members) > 1 {
				d.Message += "; `umlls check --all` lists them"
			}
			missing.WriteString(t.heading(d))
		case d.IsSkipNote():
			skipped.WriteString(t.heading(d))
		default:
			if err := t.Diagnostic(d); err != nil {
				return err
			}
		}
	}
	if missing.Len()+skipped.Len() == 0 {
		return nil
	}
	_, err := fmt.Fprintln(t.Out, missing.String()+skipped.String())
	return err
}

// Lines writes each finding as one line that starts with its place.
func (t Text) Lines(entries []source.Entry) error {
	for _, entry := range entries {
		if _, err := io.WriteString(t.Out, t.heading(entry.Diagnostic)); err != nil {
			return err
		}
	}
	return nil
}

// Verdict writes a verdict and its basis in one line, and below it each argument that its proof takes.
func Verdict(v check.Verdict) string {
	line := Printable(fmt.Sprintf("%s of %s: %s", v.Kind, v.Subject, v.InWords()))
	return strings.Join(append([]string{line}, v.Arguments...), "\n  since ")
}
