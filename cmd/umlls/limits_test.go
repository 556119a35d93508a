package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"umlls/lang/source"
)

const limitsModel = `model M
class A
attributes
  s : String
  loop : Integer derive: self.loop + 1
operations
  down() : Integer = self.down() + 1
  again() begin self.again() end
end
`

// numbered writes a format for each number from 1, with the number before it.
func numbered(count int, format string) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format, i+1, i)
	}
	return text.String()
}

func TestACauseThatSharesItsPartsStaysSmall(t *testing.T) {
	box := newSandbox(t)
	box.write("m.use", limitsModel+"context A inv i: let v0 = s = '' in "+numbered(60, "let v%d = v%d and v%[2]d in ")+"v60")
	box.write("m.soil", "!new A('a')")
	if got := box.report("check", "--no-solve").Diagnostics[0]; got.sortedCause() != "a.s" {
		t.Errorf("got %v, want the cause a.s", got)
	}
}

func TestWhatIsPastALimitGetsOneError(t *testing.T) {
	const many = 500_000
	repeat := func(text string) string { return strings.Repeat(text, many) }
	const rule = "context A inv i: "
	for name, c := range map[string]struct{ model, script, want string }{
		"parentheses":    {rule + repeat("(") + "true" + repeat(")"), "", "nested more than 200"},
		"not":            {rule + repeat("not ") + "true", "", "nested more than 200"},
		"operators":      {rule + "0 < 1" + repeat("+1"), "", "more than 20000 operators"},
		"dots":           {rule + "self" + repeat(".s"), "", "more than 20000 operators"},
		"qualified name": {rule + "A" + repeat("::A"), "", "more than 200 parts"},
		"types":          {"class B attributes b : " + repeat("Set(") + " end", "", "nested more than 200"},
		"blocks":         {"", "!" + repeat("begin "), "nested more than 200"},
		"question":       {"", "?" + repeat("("), "nested more than 200"},
		"digits":         {rule + repeat("9") + " > 0", "", "too large"},
		"hierarchy":      {"class C0 end\n" + numbered(1001, "class C%d < C%d end\n"), "", "more than 1000 classes deep"},
		"members":        {"enum E {a" + repeat(",a")[:20_000] + "}", "", "more than 5000 members"},
		"doubling type": {
			rule + "let v0 = 1 in " + numbered(60, "let v%d = Tuple{a = v%d, b = v%[2]d} in ") + "v60", "", "more than 500 parts",
		},
		"range":             {rule + "Sequence{1..1000000000}->notEmpty()", "", "more than 5000000 members"},
		"endless query":     {rule + "down() > 0", "", "recursion probably never ends"},
		"derived from self": {rule + "loop > 0", "", "recursion probably never ends"},
		"endless call":      {"", "!a.again()", "recursion probably never ends"},
		"endless loop":      {"", "!while true do a.s := '' end", "more than 20000000 steps"},
		"endless creation":  {"", "!while true do new A end", "more than 20000000 steps"},
		"doubling string":   {"", "!a.s := Set{1..99}->iterate(i; t : String = 'x' | t + t)", "more than 16 MB"},
		"squaring":          {"", "!n := Set{1..99}->iterate(i; n : Integer = 2 | n * n)", "binary digits"},
		"doubling tuple":    {"", "!n := Set{1..99}->iterate(i; n : OclAny = 1 | Tuple{a = n, b = n})", "more than 5000000 members"},
		"deepening tuple":   {"", "!n := Set{1..9999}->iterate(i; n : OclAny = 1 | Tuple{a = n})", "more than 1000 levels"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			box := newSandbox(t)
			box.write("m.use", limitsModel+c.model)
			box.write("m.soil", "!new A('a')\n"+c.script)
			found := box.report("check", "--no-solve").Diagnostics
			if len(found) != 1 || found[0].Code != "limit" || !strings.Contains(found[0].Message, c.want) {
				t.Errorf("got %v, want one limit with %q", found[:min(len(found), 3)], c.want)
			}
		})
	}
}

func TestAnOpenTooManyStopsTheScript(t *testing.T) {
	box := newSandbox(t)
	box.write("m.use", "model M")
	for i := range 20 {
		box.write(fmt.Sprintf("p%d.soil", i), strings.Repeat(fmt.Sprintf("open p%d.soil\n", i+1), 2))
	}
	box.write("p20.soil", "")
	found := box.report("check", "--no-solve").Diagnostics
	if len(found) != 1 || found[0].Code != "limit" {
		t.Errorf("got %v, want one limit", found)
	}
}

func TestAFileThatIsNoTextGetsOneLine(t *testing.T) {
	box := newSandbox(t)
	box.write("binary.use", "PK\x03\x04\x00\x00")
	box.write("huge.use", "")
	must(t, os.Truncate(filepath.Join(box.folder, "huge.use"), source.MaxFileSize+1))
	for name, problem := range map[string]string{"binary.use": "is a binary file, not text", "huge.use": "is larger than the limit of 64 MB"} {
		want := commandRun{stderr: "umlls: " + name + " " + problem + "\n", exit: exitUsage}
		if got := box.run("check", "--no-solve", name); got != want {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
	if found := box.report("check", "--no-solve").Diagnostics; len(found) != 2 || found[0].Code != "unreadable" {
		t.Errorf("in a folder they give %v, want an error each", found)
	}
}
