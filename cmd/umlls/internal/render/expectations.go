package render

import (
	"encoding/xml"
	"fmt"
	"io"
	"strings"

	"umlls/analysis/query"
	"umlls/lang/source"
)

// Unmet counts the expectations that are not met.
func Unmet(list []*query.Expectation) (count int) {
	for _, e := range list {
		if e.Failure != "" {
			count++
		}
	}
	return count
}

// Expectations writes those that are not met, and a summary.
func (name Namer) Expectations(w io.Writer, list []*query.Expectation) error {
	var text strings.Builder
	for _, e := range list {
		if e.Failure != "" {
			at := name.place(e.At)
			text.WriteString(Printable(fmt.Sprintf("%s:%d:%d: expected `%s`: %s", at.File, at.Line, at.Column, e.Claim, e.Failure)) + "\n")
		}
	}
	if len(list) > 0 {
		fmt.Fprintf(&text, "%d of %s met\n", len(list)-Unmet(list), source.Count(len(list), "expectation"))
	}
	_, err := io.WriteString(w, text.String())
	return err
}

// ExpectationsAsJSON writes them all for a program.
func (name Namer) ExpectationsAsJSON(w io.Writer, list []*query.Expectation) error {
	type expectation struct {
		place
		Expect  string `json:"expect"`
		Met     bool   `json:"met"`
		Message string `json:"message,omitempty"`
	}
	return JSON(w, map[string][]expectation{"expectations": each(list, func(e *query.Expectation) expectation {
		return expectation{name.place(e.At), e.Claim, e.Failure == "", e.Failure}
	})})
}

type (
	junitCounts struct {
		Name     string `xml:"name,attr"`
		Tests    int    `xml:"tests,attr"`
		Failures int    `xml:"failures,attr"`
	}
	junitReport struct {
		XMLName xml.Name `xml:"testsuites"`
		junitCounts
		Suites []*junitSuite `xml:"testsuite"`
	}
	junitSuite struct {
		junitCounts
		Cases []junitCase `xml:"testcase"`
	}
	junitCase struct {
		Name    string        `xml:"name,attr"`
		Class   string        `xml:"classname,attr"`
		File    string        `xml:"file,attr"`
		Line    int           `xml:"line,attr"`
		Failure *junitFailure `xml:"failure"`
	}
	junitFailure struct {
		Message string `xml:"message,attr"`
		Text    string `xml:",chardata"`
	}
)

// ExpectationsAsJUnit writes a suite for each file, with a case for each expectation.
func (name Namer) ExpectationsAsJUnit(w io.Writer, list []*query.Expectation) error {
	report := junitReport{junitCounts: junitCounts{"umlls", len(list), Unmet(list)}}
	var suite *junitSuite
	for _, e := range list {
		at := name.place(e.At)
		if suite == nil || suite.Name != at.File {
			suite = &junitSuite{junitCounts: junitCounts{Name: at.File}}
			report.Suites = append(report.Suites, suite)
		}
		one := junitCase{Name: fmt.Sprintf("line %d: %s", at.Line, e.Claim), Class: at.File, File: at.File, Line: at.Line}
		if e.Failure != "" {
			one.Failure = &junitFailure{e.Failure, fmt.Sprintf("%s:%d: %s", at.File, at.Line, e.Failure)}
			suite.Failures++
		}
		suite.Tests++
		suite.Cases = append(suite.Cases, one)
	}
	text, err := xml.MarshalIndent(report, "", "  ")
	if err == nil {
		_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, text)
	}
	return err
}
