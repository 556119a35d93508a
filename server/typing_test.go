package server

import (
	"context"
	"fmt"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"umlls/analysis"
	"umlls/lang/source"
)

// typist edits files whose first check is over, while no later check ends.
type typist struct {
	*editor
	version int
}

func newTypist(t *testing.T, onDisk files, names ...string) *typist {
	e := connect(t, onDisk, func(s *server) {
		s.checker.patience = 0
		s.checker.check = func(w *analysis.Workspace, ctx context.Context, r analysis.Request) (*analysis.Snapshot, error) {
			for path, text := range r.Overlay {
				if text != onDisk[path] {
					<-t.Context().Done()
				}
			}
			return w.Check(ctx, r)
		}
	}).initialize(fullEditor, "file:///w")
	for _, name := range names {
		e.open("file:///w/"+name, "", onDisk["w/"+name])
		// This request waits for the check.
		e.call("textDocument/foldingRange", cursor("file:///w/"+name, 0, 0), nil)
	}
	return &typist{editor: e, version: 1}
}

// write replaces a file's text, and gives the place of the `‸` in it.
func (y *typist) write(name, text string) object {
	before, after, _ := strings.Cut(text, "‸")
	y.version++
	y.change("file:///w/"+name, y.version, object{"text": before + after})
	at := positionOf(source.NewFile(name, before), len(before))
	return cursor("file:///w/"+name, int(at.Line), int(at.Character))
}

type completionList struct {
	IsIncomplete bool
	Items        []completionItem
}

func (y *typist) complete(at object) (list completionList, labels []string) {
	y.call("textDocument/completion", at, &list)
	return list, each(list.Items, func(item completionItem) string { return item.Label })
}

const harbour = `model Harbour
class Boat
attributes
  draught : Integer
operations
  moor(nights : Integer) begin end
end
constraints
context Boat inv afloat: draught > 0
`

func TestCompletionReadsThePresentTextWhileItsCheckIsHeld(t *testing.T) {
	onDisk := files{
		"w/m.use":     harbour,
		"w/s.soil":    "open m.use\n!new Boat('ark')\n!new Boat('late')\n",
		"w/d.ocl":     "context Boat inv: true\n",
		"w/o.alf":     "context Boat\nactivity sail() { }\n",
		"w/r.rules":   "import 'm.use'\nrule r { }\n",
		"w/p.mavo":    "import 'm.use'\npartial P { }\n",
		"w/t.atl":     "-- @path H=m.use\nmodule T;\ncreate OUT : H from IN : H;\n",
		"w/u/Pad.alf": "package Pad {\n  public class Oar { public length: Integer; }\n}\n",
	}
	for _, c := range []struct{ name, text, offered, withheld string }{
		{"m.use", harbour + "inv deep: let keel = self in keel.‸", "draught moor", "keel"},
		{
			"m.use",
			strings.Replace(harbour, "operations", "  beam : Real\n  wide : Real derive: self.‸\noperations", 1),
			"beam draught moor",
			"self",
		},
		{"m.use", strings.Replace(harbour, "begin end", "begin declare n : Integer; if ‸", 1), "n nights self", "afloat"},
		{"m.use", harbour + "class Tug < Boat attributes pull : Real constraints inv: ‸", "pull draught Tug", "nights"},
		{"s.soil", "open m.use\n\n\n!new Boat('ark')\n!twin := ark; insert (‸\n!new Boat('late')\n", "twin ark", "late"},
		{"s.soil", onDisk["w/s.soil"] + "!create raft : Boat\n?raft.‸", "draught", "raft"},
		{"d.ocl", "context Boat::moor(n : Integer) pre: Boat.allInstances()->exists(other | ‸", "other n self", "result"},
		{"o.alf", "context Boat\nactivity sail(in crew: Integer) { twin = self; if (twin.‸", "draught sail destroy", "crew"},
		{"r.rules", "import 'm.use'\nrule r { match { hull : Boat } where (hull.‸", "draught", "hull"},
		{"p.mavo", "import 'm.use'\npartial P { ark : Boat { ‸", "draught", "moor"},
		{"t.atl", onDisk["w/t.atl"] + "rule R { from b : H!Boat to c : H!Boat (draught <- ‸), later : H!Boat }", "b c later", "draught"},
		{"u/Pad.alf", strings.Replace(onDisk["w/u/Pad.alf"], "; }", "; row(in other: Oar) { other.‸ }", 1), "length row", "other"},
	} {
		t.Run(c.name, func(t *testing.T) {
			y := newTypist(t, onDisk, c.name)
			at := y.write(c.name, c.text)
			list, labels := y.complete(at)
			for name := range strings.FieldsSeq(c.offered) {
				if !slices.Contains(labels, name) {
					t.Fatalf("%s is not among %v", name, labels)
				}
			}
			equal(t, slices.Contains(labels, c.withheld), false)
			equal(t, int(list.Items[0].TextEdit.Range.End.Line), strings.Count(c.text[:strings.Index(c.text, "‸")], "\n"))
		})
	}
}

// With the race detector, this also shows that no front end writes to the snapshot.
func TestCompletionsAtOnceAgreeAtEveryDot(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.txtar")
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		equal(t, err, nil)
		onDisk := files{}
		for _, file := range archive.Files[:len(archive.Files)-1] {
			onDisk["w/"+file.Name] = strings.ReplaceAll(string(file.Data), "…", "")
		}
		e := connect(t, onDisk).initialize(fullEditor, "file:///w")
		for name, text := range onDisk {
			for _, sign := range regexp.MustCompile(`[.(!]|->|: `).FindAllStringIndex(text, -1) {
				at := positionOf(source.NewFile(name, text), sign[1])
				var first, second completionList
				params, done := cursor("file:///"+name, int(at.Line), int(at.Character)), make(chan error)
				go func() { done <- e.try("textDocument/completion", params, &first) }()
				e.call("textDocument/completion", params, &second)
				equal(t, receive(t, done), nil)
				equal(t, reflect.DeepEqual(first, second), true)
			}
		}
	}
}

func TestSignatureHelpNeedsNoCheckOfThePresentText(t *testing.T) {
	y := newTypist(t, files{"w/m.use": harbour, "w/s.soil": "open m.use\n!new Boat('ark')\n"}, "s.soil")
	var help struct{ Signatures []struct{ Label string } }
	y.call("textDocument/signatureHelp", y.write("s.soil", "open m.use\n!new Boat('ark')\n!ark.moor(‸"), &help)
	equal(t, help.Signatures[0].Label, "moor(nights : Integer)")
}

func TestHoverGivesPlacesInThePresentText(t *testing.T) {
	const script = "open m.use\n!new Boat('ark')\n!new Boat('tub')\n!tub.draught := 1\n!ark.draught := 0\n"
	y := newTypist(t, files{"w/m.use": harbour, "w/s.soil": script}, "s.soil")
	var found hover
	y.call("textDocument/hover", y.write("s.soil", "-- two\n-- lines\n"+strings.Replace(script, "ark.dr", "ark.dr‸", 1)), &found)
	contains(t, found.Contents.Value, "Boat::draught", "takes part in 1 violation", "(s.soil:4)")
	equal(t, found.Range, span(6, 5, 6, 12))

	y.call("textDocument/hover", y.write("s.soil", script+"?1 + tub.dr‸aught"), &found)
	contains(t, found.Contents.Value, "draught : Integer")
	equal(t, found.Range, span(5, 9, 5, 16))
}

func TestALongListOfObjectsIsCutAndNarrowedByTheWord(t *testing.T) {
	script := "open m.use\n"
	for i := range 1000 {
		script += fmt.Sprintf("!new Boat('b%d')\n", i)
	}
	y := newTypist(t, files{"w/m.use": harbour, "w/s.soil": script}, "s.soil")
	list, labels := y.complete(y.write("s.soil", script+"?‸"))
	equal(t, list.IsIncomplete, true)
	equal(t, len(labels), 200)
	list, labels = y.complete(y.write("s.soil", script+"?b99‸"))
	equal(t, list.IsIncomplete, true)
	equal(t, labels, strings.Fields("b99 b990 b991 b992 b993 b994 b995 b996 b997 b998 b999"))
}
