package main

import (
	"strings"
	"testing"
)

func TestEachCommandEndsInAMessageOnOversizedInput(t *testing.T) {
	const deep, endless, crowd = "nested more than 200", "recursion probably never ends", "more than 20000 objects"
	brackets := inflated("~(~true~)~")
	billion := func(count string) string {
		return "model N class B end class C end association R between B[1] C[" + count + "] end"
	}
	type files = map[string]string
	for name, c := range map[string]struct {
		command     string
		files       files
		input, want string
	}{
		"run: brackets":       {"run m.soil", files{"m.soil": "?" + brackets}, "", deep},
		"run: recursion":      {"run m.soil", files{"m.soil": "!new A('a')\n!a.again()"}, "", endless},
		"shell: brackets":     {"shell m.use", nil, "?" + brackets, deep},
		"shell: open block":   {"shell m.use", nil, inflated("!begin\n~begin\n~~~"), deep},
		"shell: open frame":   {"shell m.use", nil, inflated("\\\n?~(\n~~~"), deep},
		"shell: long comment": {"shell m.use", nil, inflated("/*\n~x\n~*/\n?y~~"), "`y`"},
		"test: brackets":      {"test", files{"m.soil": "-- umlls:expect " + brackets}, "", deep},
		"test: recursion":     {"test", files{"m.soil": "!new A('a')\n-- umlls:expect a.down() > 0"}, "", endless},
		"compare: brackets":   {"compare m.use n.use", files{"n.use": limitsModel + "context A inv: " + brackets}, "", deep},
		"compare: billion":    {"compare m.use n.use", files{"m.use": billion("1000000000"), "n.use": billion("999999999")}, "", crowd},
		"reach: brackets":     {"reach m.use --goal " + brackets, nil, "", deep},
		"find: brackets":      {"find --from m.soil", files{"m.soil": "!x := " + brackets}, "", deep},
		"find: billion":       {"find --from m.soil", files{"m.use": billion("1000000000"), "m.soil": "!new B"}, "", crowd},
	} {
		t.Run(name, func(t *testing.T) {
			box := newSandbox(t)
			box.write("m.use", limitsModel)
			for name, text := range c.files {
				box.write(name, text)
			}
			box.input = c.input
			if got := box.run(strings.Fields(c.command)...); got.exit != exitErrors || !strings.Contains(got.transcript(), c.want) {
				t.Errorf("got exit %d and %.600s; want exit 1 and %q", got.exit, got.transcript(), c.want)
			}
		})
	}
}

func TestALongChainOfPartsIsDestroyedWhole(t *testing.T) {
	box := newSandbox(t)
	box.write("Node.alf", "class Node { public parts : compose Node[*]; }")
	box.write("Main.alf", `activity Main() {
  first = new Node();
  last = first;
  for (i in 1..100000) { next = new Node(); last.parts = next; last = next; }
  first.destroy();
  WriteLine(IntegerFunctions::ToString(Node.allInstances()->size()));
}`)
	if got := box.run("run", "Main.alf"); got != (commandRun{stdout: "0\n"}) {
		t.Errorf("got %+v, want no object left", got)
	}
}
