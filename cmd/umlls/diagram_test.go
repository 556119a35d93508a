package main

import (
	"encoding/xml"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"umlls/analysis/query"
)

// throughGraphviz has Graphviz draw some DOT.
func throughGraphviz(t *testing.T, dot string) string {
	t.Helper()
	if _, err := exec.LookPath("dot"); err != nil {
		t.Skip("Graphviz is not installed")
	}
	command := exec.CommandContext(t.Context(), "dot", "-Tsvg")
	command.Stdin = strings.NewReader(dot)
	svg, err := command.Output()
	must(t, err)
	return string(svg)
}

// textsOf lists what an SVG picture says, and fails if it is not well-formed or could run a script.
func textsOf(t *testing.T, svg string) (texts []string) {
	t.Helper()
	decoder, inText := xml.NewDecoder(strings.NewReader(svg)), false
	for {
		token, err := decoder.Token()
		if err == io.EOF { //nolint:errorlint // The decoder gives it bare.
			return texts
		}
		must(t, err)
		switch token := token.(type) {
		case xml.StartElement:
			inText = token.Name.Local == "text"
			if token.Name.Local == "script" || token.Name.Local == "a" {
				t.Errorf("the picture has an element <%s>", token.Name.Local)
			}
		case xml.EndElement:
			inText = false
		case xml.CharData:
			if inText {
				texts = append(texts, strings.TrimSpace(string(token)))
			}
		}
	}
}

const awkwardText = `</td><a href="x">&amp; \N "]; #35; %%{`

func TestUsersTextStaysTextInADiagram(t *testing.T) {
	box := newSandbox(t)
	var escaped strings.Builder
	must(t, xml.EscapeText(&escaped, []byte(awkwardText)))
	box.write("odd.uml", strings.ReplaceAll(`<uml:Model xmlns:xmi="http://www.omg.org/spec/XMI/20131001" xmlns:uml="http://www.eclipse.org/uml2/5.0.0/UML" xmi:id="m" name="M">
  <packagedElement xmi:type="uml:Class" xmi:id="c" name="C ODD"><ownedAttribute xmi:id="r" name="r ODD" type="c"/></packagedElement>
  <packagedElement xmi:type="uml:Enumeration" xmi:id="e" name="E"><ownedLiteral xmi:id="l" name="l ODD"/><ownedLiteral xmi:id="k" name="two&#10;lines"/></packagedElement>
</uml:Model>`, "ODD", escaped.String()))

	mermaid := box.run("diagram", "--format", "mermaid").stdout
	const inEntities = `#60;/td#62;#60;a href=#34;x#34;#62;#38;amp#59; #92;N #34;#93;#59; #35;35#59; #37;#37;`
	if strings.Count(mermaid, inEntities) != 3 || !strings.Contains(mermaid, "two lines") {
		t.Errorf("the names are not all in entities:\n%s", mermaid)
	}

	wantTexts := func(svg string) {
		texts := textsOf(t, svg)
		for _, want := range []string{"C " + awkwardText, "r " + awkwardText + " 1", "l " + awkwardText, "two lines"} {
			if !slices.Contains(texts, want) {
				t.Errorf("%q is not among %q", want, texts)
			}
		}
	}
	wantTexts(box.run("diagram", "--format", "svg").stdout)
	wantTexts(throughGraphviz(t, box.run("diagram").stdout))
}

// drawExamples draws every diagram that there is of the examples.
func drawExamples(t *testing.T, format string, see func(name, picture string)) {
	t.Helper()
	paths, err := filepath.Glob("../../examples/*/*")
	must(t, err)
	box, drawn := newSandbox(t), map[query.DiagramKind]int{}
	for _, path := range paths {
		path, err = filepath.Abs(path)
		must(t, err)
		for _, kind := range query.DiagramKinds {
			if result := box.run("diagram", path, "--format", format, "--show", string(kind)); result.exit == exitClean {
				see(string(kind)+" of "+path, result.stdout)
				drawn[kind]++
			}
		}
	}
	if len(drawn) != len(query.DiagramKinds) {
		t.Errorf("not every kind was drawn: %v", drawn)
	}
}

func TestGraphvizDrawsEveryDiagramOfTheExamples(t *testing.T) {
	drawExamples(t, "dot", func(name, dot string) {
		if len(textsOf(t, throughGraphviz(t, dot))) == 0 {
			t.Errorf("the %s is empty", name)
		}
	})
}

func TestSVGNeedsNoOtherProgram(t *testing.T) {
	box := newSandbox(t)
	box.write("one.use", "model One\nclass A end\n")
	t.Setenv("PATH", box.folder)
	if got := box.run("diagram", "--format", "svg"); !slices.Equal(textsOf(t, got.stdout), []string{"A"}) {
		t.Errorf("got:\n%s", got.transcript())
	}
}

func TestADiagramThatMermaidRefusesComesWithAWarning(t *testing.T) {
	t.Parallel()
	box := newSandbox(t)
	text := "model Wide\n"
	for i := range 700 {
		text += fmt.Sprintf("class C%d attributes %s : Integer end\n", i, strings.Repeat("a", 50))
	}
	box.write("wide.use", text)
	whole := box.run("diagram", "--no-solve", "--format", "mermaid")
	part := box.run("diagram", "--no-solve", "--format", "mermaid", "--limit", "20")
	if !strings.Contains(whole.stderr, "more than 50000") || whole.stdout == "" || part.stderr != "" {
		t.Errorf("the whole gives %q, and a part %q", whole.stderr, part.stderr)
	}
}
