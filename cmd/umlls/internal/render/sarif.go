package render

import (
	"cmp"
	"fmt"
	"io"
	"net/url"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"umlls/analysis"
	"umlls/docs"
	"umlls/lang/source"
)

// object is a SARIF object. Each is written in one place, so structs would only repeat the standard.
type object = map[string]any

const (
	sarifSchema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
	// sarifRoot stands for the working folder.
	sarifRoot = "%SRCROOT%"
)

var sarifLevels = [...]string{source.Error: "error", source.Warning: "warning", source.Information: "note"}

// SARIF writes the result of a check as SARIF 2.1.0. folder is the working folder, as the operating system writes it.
// omitted says which results are left out, if any are.
func (name Namer) SARIF(w io.Writer, s *analysis.Snapshot, folder string) (omitted string, err error) {
	log := sarifLog{name, folder}
	// A code host shows notifications with the run, and does not mark them in the files.
	notes := slices.DeleteFunc(s.Skipped(), func(d source.Diagnostic) bool { return !d.IsSkipNote() })
	results := slices.DeleteFunc(slices.Clone(s.Diagnostics()), source.Diagnostic.IsSkipNote)
	results, omitted = withinLimit(results)
	notifications := each(notes, log.notification)
	if omitted != "" {
		notifications = append(notifications, object{"level": sarifLevels[source.Warning], "message": sarifMessage(omitted)})
	}
	return omitted, JSON(w, object{"$schema": sarifSchema, "version": "2.1.0", "runs": []object{{
		"tool": object{
			"driver": object{"name": "umlls", "semanticVersion": analysis.Version(), "rules": each(source.Codes, sarifRule)},
		},
		"columnKind":         "unicodeCodePoints",
		"newlineSequences":   []string{"\r\n", "\n", "\r"},
		"originalUriBaseIds": object{sarifRoot: object{"uri": strings.TrimSuffix(fileURI(folder), "/") + "/"}},
		"artifacts":          each(s.Files(), func(file *source.File) object { return object{"location": log.artifact(file)} }),
		"results":            each(results, log.result),
		"invocations":        []object{{"executionSuccessful": true, "toolExecutionNotifications": notifications}},
		"properties":         object{"verdicts": each(s.Verdicts(), name.verdict), "skipped": each(s.Skipped(), name.skipped)},
	}}})
}

// GitHub refuses a log with more than maxResults, and shows no more than maxLinks places of one.
const maxResults, maxLinks = 25_000, 100

// withinLimit keeps the gravest results, in their order, and says what it has left out.
func withinLimit(all []source.Diagnostic) (kept []source.Diagnostic, omitted string) {
	if len(all) <= maxResults {
		return all, ""
	}
	slices.SortStableFunc(all, func(a, b source.Diagnostic) int { return cmp.Compare(a.Severity, b.Severity) })
	omitted = fmt.Sprintf("the log leaves out %s, because GitHub takes %d results at most; `--format json` has them all",
		bySeverity(all[maxResults:]), maxResults)
	return source.Sorted(all[:maxResults]), omitted
}

// sarifRule describes a code in the words of the manual, whose first sentence gives the severity.
func sarifRule(code source.Code) object {
	entry, _ := docs.Entry(string(code))
	entry = source.OneLine(docs.Plain(entry))
	severity, meaning, _ := strings.Cut(entry, ". ")
	summary, _, _ := strings.Cut(meaning, ". ")
	level := sarifLevels[source.Error]
	for _, milder := range []source.Severity{source.Warning, source.Information} {
		if strings.HasPrefix(strings.ToLower(severity), milder.String()) {
			level = sarifLevels[milder]
		}
	}
	return object{
		"id": code, "defaultConfiguration": object{"level": level},
		"shortDescription": sarifMessage(strings.TrimSuffix(summary, ".") + "."),
		"fullDescription":  sarifMessage(entry), "help": sarifMessage(entry),
	}
}

var (
	doubleBraces   = strings.NewReplacer("{", "{{", "}", "}}")
	escapeBrackets = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`)
)

// sarifMessage keeps a text from being read as a placeholder or as a link.
func sarifMessage(text string) object {
	if strings.Contains(text, "](") {
		text = escapeBrackets.Replace(text)
	}
	return object{"text": doubleBraces.Replace(text)}
}

// linkedMessage leads to each related place, since GitHub shows only those that the message links to.
func linkedMessage(text string, related []source.Related) object {
	if len(related) == 0 {
		return sarifMessage(text)
	}
	lines := []string{escapeBrackets.Replace(text)}
	for i, r := range related {
		lines = append(lines, fmt.Sprintf("[%s](%d)", escapeBrackets.Replace(r.Message), i+1))
	}
	return object{"text": doubleBraces.Replace(strings.Join(lines, "\n"))}
}

func fileURI(native string) string {
	slashed, host := filepath.ToSlash(native), ""
	if share, remote := strings.CutPrefix(slashed, "//"); remote {
		host, slashed, _ = strings.Cut(share, "/")
	}
	return (&url.URL{Scheme: "file", Host: host, Path: "/" + strings.TrimPrefix(slashed, "/")}).String()
}

type sarifLog struct {
	name   Namer
	folder string
}

// artifact names a file from the working folder or, since the standard allows no "..", in full.
func (l sarifLog) artifact(file *source.File) object {
	switch name := l.name(file); {
	case filepath.IsAbs(name):
		return object{"uri": fileURI(name)}
	case strings.HasPrefix(name, "../"):
		return object{"uri": fileURI(filepath.Join(l.folder, name))}
	default:
		return object{"uri": (&url.URL{Path: name}).String(), "uriBaseId": sarifRoot}
	}
}

func (l sarifLog) region(at source.Span) object {
	p := l.name.place(at)
	return object{"startLine": p.Line, "startColumn": p.Column, "endLine": p.EndLine, "endColumn": p.EndColumn}
}

func (l sarifLog) location(at source.Span) object {
	return object{"physicalLocation": object{"artifactLocation": l.artifact(at.File), "region": l.region(at)}}
}

func (l sarifLog) notification(d source.Diagnostic) object {
	return object{
		"associatedRule": object{"id": d.Code, "index": slices.Index(source.Codes, d.Code)},
		"level":          sarifLevels[d.Severity], "message": sarifMessage(d.Message), "locations": []object{l.location(d.Span)},
	}
}

func (l sarifLog) result(d source.Diagnostic) object {
	related, fixes := []object{}, []object{}
	if more := len(d.Related) - maxLinks; more > 0 {
		d.Related = d.Related[:maxLinks]
		d.Message += " (without " + source.Count(more, "further place") + ")"
	}
	for i, r := range d.Related {
		location := l.location(r.Span)
		location["id"], location["message"] = i+1, sarifMessage(r.Message)
		related = append(related, location)
	}
	for _, f := range d.Fixes {
		// The schema allows no fix without a change, and none twice.
		if fix := l.fix(f); len(f.Edits) > 0 && !slices.ContainsFunc(fixes, func(other object) bool { return reflect.DeepEqual(fix, other) }) {
			fixes = append(fixes, fix)
		}
	}
	return object{
		"ruleId": d.Code, "ruleIndex": slices.Index(source.Codes, d.Code), "level": sarifLevels[d.Severity],
		"message":   linkedMessage(d.Message, d.Related),
		"locations": []object{l.location(d.Span)}, "relatedLocations": related, "fixes": fixes,
		"properties": struct {
			Subject string   `json:"subject,omitempty"`
			Object  string   `json:"object,omitempty"`
			Cause   []string `json:"cause,omitempty"`
		}{d.Subject, d.Object, d.Cause},
	}
}

// fix has one change for each file, with its replacements from first to last.
func (l sarifLog) fix(f source.Fix) object {
	edits := slices.SortedStableFunc(slices.Values(f.Edits), func(a, b source.Edit) int {
		return cmp.Or(strings.Compare(a.Span.File.Path, b.Span.File.Path), a.Span.Start-b.Span.Start)
	})
	var changes, replacements []object
	for i, e := range edits {
		replacements = append(replacements, object{"deletedRegion": l.region(e.Span), "insertedContent": object{"text": e.Text}})
		if i+1 == len(edits) || edits[i+1].Span.File.Path != e.Span.File.Path {
			changes, replacements = append(changes, object{"artifactLocation": l.artifact(e.Span.File), "replacements": replacements}), nil
		}
	}
	return object{"description": sarifMessage(f.Title), "artifactChanges": changes, "properties": object{"preferred": f.Preferred}}
}
