package render

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"

	"umlls/analysis/query"
)

// Compared is the result for one file.
type Compared struct {
	File string
	query.Comparison
}

var verdictsInWords = [][2]string{
	{"equivalent", "allows the same states as the reference"},
	{"stronger", "allows only some of the reference's states"},
	{"weaker", "allows more states than the reference"},
	{"different", "allows other states than the reference"},
	{"unknown", "not decided"},
}

// Comparisons writes the results for a person.
func Comparisons(w io.Writer, results []Compared) error {
	var text strings.Builder
	line := func(depth int, words string) { text.WriteString(strings.Repeat("  ", depth) + Printable(words) + "\n") }
	differences := func(heading string, list []query.Difference) {
		for _, d := range list {
			line(1, heading)
			for command := range strings.Lines(cmp.Or(d.Script, "-- no objects at all")) {
				line(2, strings.TrimSuffix(command, "\n"))
			}
			line(2, "-- "+d.Message)
		}
	}
	counts := map[string]int{}
	for _, r := range results {
		counts[r.Verdict]++
		line(0, r.File+": "+r.inWords())
		for _, sentence := range r.remarks() {
			line(1, sentence)
		}
		differences("only the reference allows:", r.OnlyReference)
		differences("only "+r.File+" allows:", r.OnlyOther)
	}
	var tally []string
	for _, verdict := range verdictsInWords {
		if count := counts[verdict[0]]; count > 0 {
			tally = append(tally, fmt.Sprint(count, " ", verdict[0]))
		}
	}
	if len(results) > 1 {
		line(0, strings.Join(tally, ", "))
	}
	_, err := io.WriteString(w, text.String())
	return err
}

func (r Compared) inWords() string {
	words := verdictsInWords[slices.IndexFunc(verdictsInWords, func(v [2]string) bool { return v[0] == r.Verdict })][1]
	switch {
	case r.Verdict == "unknown":
		return words + " (unknown)"
	case r.Basis == "proof":
		return words + " (" + r.Verdict + ", proved)"
	}
	return words + " (" + r.Verdict + ", not proved)"
}

func (r Compared) remarks() []string {
	return slices.DeleteFunc(slices.Concat([]string{r.Reason}, r.Mismatches, r.Notes), func(text string) bool { return text == "" })
}

func smallest(list []query.Difference) string {
	if len(list) == 0 {
		return ""
	}
	return cmp.Or(list[0].Script, "-- no objects at all\n")
}

type difference struct {
	Only       string `json:"only"`
	State      string `json:"state"`
	Constraint string `json:"constraint"`
	Message    string `json:"message"`
}

func (r Compared) differences() []difference {
	only := func(side string, list []query.Difference) []difference {
		return each(list, func(d query.Difference) difference { return difference{side, d.Script, d.Constraint, d.Message} })
	}
	return append(only("reference", r.OnlyReference), only("other", r.OnlyOther)...)
}

// ComparisonsAsJSON writes the results for a program.
func ComparisonsAsJSON(w io.Writer, results []Compared) error {
	type result struct {
		File          string       `json:"file"`
		Verdict       string       `json:"verdict"`
		Basis         string       `json:"basis"`
		OnlyReference string       `json:"onlyReference"`
		OnlyOther     string       `json:"onlyOther"`
		Reason        string       `json:"reason,omitempty"`
		Differences   []difference `json:"differences"`
		Mismatches    []string     `json:"mismatches"`
		Notes         []string     `json:"notes"`
	}
	return JSON(w, map[string][]result{"results": each(results, func(r Compared) result {
		return result{
			r.File, r.Verdict, r.Basis, smallest(r.OnlyReference), smallest(r.OnlyOther), r.Reason,
			r.differences(), append([]string{}, r.Mismatches...), append([]string{}, r.Notes...),
		}
	})})
}

// ComparisonsAsCSV writes the results for a spreadsheet.
func ComparisonsAsCSV(w io.Writer, results []Compared) error {
	rows := [][]string{{"file", "verdict", "basis", "onlyReference", "onlyOther", "reason"}}
	for _, r := range results {
		reasons := append(r.remarks(), each(r.differences(), func(d difference) string { return d.Message })...)
		row := []string{r.File, r.Verdict, r.Basis, smallest(r.OnlyReference), smallest(r.OnlyOther), strings.Join(reasons, "\n")}
		rows = append(rows, each(row, func(cell string) string { return inert(strings.TrimSuffix(cell, "\n")) }))
	}
	return csv.NewWriter(w).WriteAll(rows)
}

// inert puts an apostrophe before each sign with which a spreadsheet could start a formula: at the start of the cell, and
// where a program that splits at semicolons or tabs, as in many countries, would start another.
func inert(cell string) string {
	var text strings.Builder
	atStart := true
	for _, r := range cell {
		if atStart && strings.ContainsRune("=+-@＝＋－＠", r) {
			text.WriteByte('\'')
		}
		atStart = strings.ContainsRune(";\t\r\n", r) || atStart && (unicode.IsSpace(r) || r == '"')
		text.WriteRune(r)
	}
	return text.String()
}
