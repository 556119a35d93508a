package main

import (
	"cmp"
	"flag"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

var (
	layoutSeeds  = flag.Int("layout-seeds", 60, "how many random models to draw")
	layoutCorpus = flag.String("layout-corpus", "", "a folder of further models to draw")
)

func TestTheExamplesAreLegible(t *testing.T) {
	drawExamples(t, "svg", func(name, svg string) { wantLegible(t, name, svg) })
}

// tangledModel has every kind of line, at random: loops, parallel lines, diamonds, association classes and several superclasses.
// It also gives the labels that its picture must have.
func tangledModel(random *rand.Rand) (text string, labels []string) {
	classes := 1 + random.IntN(24)
	word := func(stem string, i int) string {
		return fmt.Sprint(stem, strings.Repeat("w", random.IntN(3)*random.IntN(6)), i)
	}
	text = "model Tangle\nenum Tint {pale, deep}\n"
	for i := range classes {
		var supers []string
		for _, super := range random.Perm(i)[:min(i, random.IntN(5)/2)] {
			supers = append(supers, fmt.Sprint("C", super))
		}
		text += strings.TrimSuffix(fmt.Sprintf("class C%d < %s", i, strings.Join(supers, ", ")), " < ") + " attributes\n"
		for j := range random.IntN(6) {
			text += fmt.Sprintf("  %s : Tint\n", word("a", 10*i+j))
		}
		text += "end\n"
	}
	for i := range random.IntN(2*classes + 3) {
		kind := []string{"association", "association", "association", "composition", "aggregation", "associationclass"}[random.IntN(6)]
		name := word("A", i)
		ends := 2
		if strings.HasPrefix(kind, "association") && random.IntN(6) == 0 {
			ends += 1 + random.IntN(2)
		}
		if kind != "associationclass" {
			labels = append(labels, name)
		}
		text += fmt.Sprintf("%s %s between\n", kind, name)
		for j := range ends {
			role, multiplicity := word("r", 10*i+j), []string{"0..1", "1", "*", "2..12"}[random.IntN(2+2*min(j, 1))]
			labels = append(labels, role, multiplicity)
			text += fmt.Sprintf("  C%d[%s] role %s", random.IntN(classes), multiplicity, role)
			if multiplicity == "*" && random.IntN(3) == 0 {
				labels = append(labels, "{ordered}")
				text += " ordered"
			}
			text += "\n"
		}
		text += "end\n"
	}
	return text, labels
}

func TestRandomModelsAreLegibleAndKeepEveryLabel(t *testing.T) {
	box := newSandbox(t)
	for seed := range *layoutSeeds {
		text, want := tangledModel(rand.New(rand.NewPCG(uint64(seed), 0)))
		box.write("tangle.use", text)
		svg := box.run("diagram", "--no-solve", "--format", "svg").stdout
		wantLegible(t, fmt.Sprint("seed ", seed), svg)
		var got []string
		for _, line := range measure(t, svg)[0].lines {
			for _, label := range line.texts {
				got = append(got, label.text)
			}
		}
		slices.Sort(got)
		slices.Sort(want)
		if !slices.Equal(got, want) {
			t.Errorf("seed %d has the labels %q, not %q", seed, got, want)
		}
		if svg != box.run("diagram", "--no-solve", "--format", "svg").stdout {
			t.Errorf("seed %d gives another picture the second time", seed)
		}
	}
}

// placeOf finds the box that has a text.
func placeOf(frame *frameGeometry, text string) (area, bool) {
	for _, box := range frame.boxes {
		if slices.ContainsFunc(box.texts, func(row placedText) bool { return row.text == text }) {
			return box.areas[0], true
		}
	}
	return area{}, false
}

func TestARoleAndItsMultiplicityStandAtTheirOwnEnd(t *testing.T) {
	box := newSandbox(t)
	// The cycle turns one of the lines upside down.
	box.write("ring.use", `model Ring
class A end class B end class C end
association AB between A[1] role a1 B[2] role b2 end
association BC between B[3] role b3 C[4] role c4 end
association CA between C[5] role c5 A[6] role a6 end
`)
	frame := measure(t, box.run("diagram", "--no-solve", "--format", "svg").stdout)[0]
	checked := 0
	for _, line := range frame.lines {
		for _, label := range line.texts[1:] {
			class := string("ABBCCA"[label.text[len(label.text)-1]-'1'])
			if place, _ := placeOf(frame, class); place.distance(label.area) > 15 {
				t.Errorf("%s is not at %s", label.text, class)
			}
			checked++
		}
	}
	if checked != 12 {
		t.Errorf("there are %d labels at the ends", checked)
	}
}

func TestBeforeAndAfterHaveEachObjectInOnePlace(t *testing.T) {
	box := newSandbox(t)
	box.write("yard.use", `model Yard
class Train
attributes
  moves : Integer
operations
  shunt(other : Train) begin
    declare spare : Wagon;
    for w in self.wagons do delete (self, w) from Pulls; insert (other, w) into Pulls end;
    destroy self.driver;
    spare := new Wagon;
    insert (other, spare) into Pulls;
    self.moves := 1000000000
  end
  pre: other <> self and self.wagons->size() = 2
end
class Wagon end
class Driver end
association Pulls between Train[0..1] role train Wagon[*] role wagons end
association Drives between Driver[1] role driver Train[0..1] role train end
`)
	drawn := box.run("diagram", "--show", "counterexample", "--format", "svg")
	wantLegible(t, "the counterexample", drawn.stdout)
	frames := measure(t, drawn.stdout)
	shared := 0
	for _, object := range frames[0].boxes {
		title := object.texts[0].text
		if after, stays := placeOf(frames[1], title); stays && after != object.areas[0] {
			t.Errorf("%s moves from %v to %v", title, object.areas[0], after)
		} else if stays {
			shared++
		}
	}
	gone, destroyed := placeOf(frames[0], "«destroyed»")
	added, created := placeOf(frames[1], "«new»")
	if shared < 4 || !destroyed || !created || gone.distance(added) == 0 {
		t.Errorf("%d objects stay, one goes from %v and one comes at %v:\n%s", shared, gone, added, drawn.transcript())
	}
}

func TestALongerRowLeavesTheBoxesInTheirOrder(t *testing.T) {
	box := newSandbox(t)
	text, _ := tangledModel(rand.New(rand.NewPCG(3, 0)))
	// Branches from one class make it all one component.
	text = strings.ReplaceAll(strings.ReplaceAll(text, " < ", " < Root, "), "class C0", "class Root end\nclass C0 < Root")
	order := func(text string) (titles []string) {
		box.write("tangle.use", text)
		boxes := measure(t, box.run("diagram", "--no-solve", "--format", "svg").stdout)[0].boxes
		boxes = slices.DeleteFunc(boxes, func(s shape) bool { return s.texts[0].text == "«enumeration»" })
		slices.SortFunc(boxes, func(a, b shape) int {
			return cmp.Or(cmp.Compare(a.areas[0].top, b.areas[0].top), cmp.Compare(a.areas[0].left, b.areas[0].left))
		})
		for _, s := range boxes {
			titles = append(titles, s.texts[0].text)
		}
		return titles
	}
	before, after := order(text), order(strings.Replace(text, " : Tint", "AndAGreatDealMoreBesidesThat : Tint", 3))
	if len(before) < 8 || !slices.Equal(before, after) {
		t.Errorf("%q became %q", before, after)
	}
}

func TestTheCorpusIsLegible(t *testing.T) {
	if *layoutCorpus == "" {
		t.Skip("-layout-corpus names no folder")
	}
	folder, err := filepath.Abs(*layoutCorpus)
	must(t, err)
	box := newSandbox(t)
	pictures, labels := 0, 0
	must(t, filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
		if !slices.Contains([]string{".use", ".ecore", ".uml"}, filepath.Ext(path)) {
			return err
		}
		if svg := box.run("diagram", path, "--show", "classes", "--no-solve", "--format", "svg").stdout; svg != "" {
			labels += wantLegible(t, path, svg)
			pictures++
		}
		return err
	}))
	t.Logf("%d pictures with %d labels", pictures, labels)
	if labels == 0 {
		t.Error("nothing was measured")
	}
}
