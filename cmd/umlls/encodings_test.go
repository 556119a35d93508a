package main

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func TestTheWayAFileIsSavedChangesNothing(t *testing.T) {
	const (
		model  = "model Café\nclass Thé -- chaud\nattributes\n goût : String\nend\nconstraints\ncontext Thé inv doux: goût.size() > 5\n"
		script = "open mon modèle.use\n\\\n!new Thé('vert')\n.\n!vert.goût := 'âpre'\n"
		want   = "vert breaks Thé::doux: goût.size() is 4 (vert.goût is 'âpre')"
	)
	utf16 := func(order unicode.Endianness) func(string) string {
		return func(text string) string {
			encoded, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
			must(t, err)
			return encoded
		}
	}
	var plain string
	for _, c := range []struct {
		name string
		save func(string) string
	}{
		{"plain", strings.Clone},
		{"CRLF", strings.NewReplacer("\n", "\r\n").Replace},
		{"CR", strings.NewReplacer("\n", "\r").Replace},
		{"tabs", strings.NewReplacer("\n ", "\n\t", " :", "\t:", "open ", "open\t").Replace},
		{"no last line end", strings.TrimSpace},
		{"byte order mark", func(text string) string { return "\ufeff" + text }},
		{"UTF-16LE", utf16(unicode.LittleEndian)},
		{"UTF-16BE", utf16(unicode.BigEndian)},
	} {
		box := newSandbox(t)
		box.write("à moi/mon modèle.use", c.save(model))
		box.write("à moi/un état.soil", c.save(script))
		var got string
		for _, d := range box.report("check", "--no-solve", "à moi").Diagnostics {
			got += d.String() + "\n"
		}
		if c.name == "plain" {
			plain = got
		}
		if got != plain || !strings.Contains(got, "à moi/un état.soil:3:11: error[invariant-violated] "+want) {
			t.Errorf("%s gives\n%s", c.name, got)
		}
	}
}

func TestAFixKeepsTheEncodingThatXMLDeclares(t *testing.T) {
	const text = `<?xml version="1.0" encoding="ISO-8859-1"?>` + "\r\n" +
		`<ecore:EPackage name="caf` + "\xe9" + `"><eClassifiers xsi:type="ecore:EClass" name="Th` + "\xe9" + `i` + "\xe8" + `re">` + "\r\n" +
		`<eAnnotations source="OCL"><details key="pleine" value="0 &lt; lires"/></eAnnotations>` + "\r\n" +
		`<eStructuralFeatures xsi:type="ecore:EAttribute" name="litres" eType="http://www.eclipse.org/emf/2002/Ecore#//EInt"/>` +
		`</eClassifiers></ecore:EPackage>`
	box := newSandbox(t)
	box.write("salon.ecore", text)
	box.run("fix", "--write", "salon.ecore")
	if got, want := box.read("salon.ecore"), strings.Replace(text, "lires", "litres", 1); got != want {
		t.Errorf("the fixed file is\n%q, want\n%q", got, want)
	}
}
