package main

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"time"
)

// keystroke changes one line of a document, and tells by how much the number of its errors must change.
type keystroke func(line string) (edited string, errors int)

// keystrokeGap is a fast typist's.
const keystrokeGap = 50 * time.Millisecond

func (b *bench) editing() ([]row, error) {
	script, fast := fleet(b.scaled(stateObjects))
	files := map[string]string{"fleet.use": fleetModel, "fleet.soil": script}
	state, err := b.edit("One edit of a value in the state", files, "fleet.soil", len(fast), toggleSpeed)
	if err != nil {
		return nil, err
	}
	files = map[string]string{"catalogue.use": b.java(javaAssociations, javaInvariants).use()}
	model, err := b.edit("One edit of an invariant in the class model", files, "catalogue.use", 0, toggleSpelling)
	return []row{state, model}, err
}

func toggleSpeed(line string) (string, int) {
	start, knots, isSpeed := strings.Cut(line, ".knots := ")
	switch {
	case !isSpeed || knots == fmt.Sprint(escortKnots):
		return line, 0
	case knots == fmt.Sprint(tooFast):
		return start + ".knots := 5", -1
	default:
		return fmt.Sprint(start, ".knots := ", tooFast), 1
	}
}

func toggleSpelling(line string) (string, int) {
	if strings.Contains(line, "self.prise") {
		return strings.Replace(line, "self.prise", "self.price", 1), -1
	}
	return strings.Replace(line, "self.price", "self.prise", 1), 1
}

// edit opens a document, and then times edits at random places in it.
func (b *bench) edit(work string, files map[string]string, name string, errors int, press keystroke) (r row, err error) {
	s, err := b.serveFile("edit-"+name, files, name)
	if err != nil {
		return r, err
	}
	defer func() { r.memory = s.stop() }()
	opening, found, err := s.open(files[name])
	lines := strings.Split(files[name], "\n")
	random := rand.New(rand.NewPCG(5, 6))
	var times []time.Duration
	last := 0
	for err == nil && found == errors && len(times) < b.edits {
		// Every second edit is at the place of the one before.
		if len(times)%2 == 0 {
			last = random.IntN(len(lines))
		}
		edited, change := press(lines[last])
		if edited == lines[last] {
			continue
		}
		var took time.Duration
		time.Sleep(keystrokeGap)
		took, found, err = s.replace(last, 0, len(lines[last]), edited)
		lines[last] = edited
		errors += change
		times = append(times, took)
	}
	if err != nil || found != errors {
		return r, cmp.Or(err, fmt.Errorf("%s: %d errors are published, and not %d", work, found, errors))
	}
	return row{
		work:  work + ", until its diagnostics arrive",
		time:  spread(times),
		peer:  "opening it: " + milliseconds(opening),
		ratio: faster(median(times), opening),
	}, nil
}

func (b *bench) serveFile(folder string, files map[string]string, name string) (*session, error) {
	folder, err := b.write(folder, files)
	if err != nil {
		return nil, err
	}
	return b.serve(filepath.Join(folder, name), nil)
}

// pigeons keeps the solver busy until its time-out: it must put 14 objects into 13 places, which no count reveals.
const pigeons = `
class Pigeon attributes hole : Integer end
class Loft end
association Roosts between Loft[1] role loft Pigeon[14] role pigeons end
constraints
context Pigeon inv housed: self.hole > 0 and self.hole < 14 and self.loft.pigeons->forAll(p | p <> self implies p.hole <> self.hole)
`

// busy times requests in the large class model while the solver works on it.
func (b *bench) busy() (rows []row, err error) {
	c := b.java(javaAssociations, javaInvariants)
	text := c.use() + pigeons
	s, err := b.serveFile("busy", map[string]string{"catalogue.use": text}, "catalogue.use")
	if err != nil {
		return nil, err
	}
	defer s.stop()
	if _, _, err = s.open(text); err != nil {
		return nil, err
	}
	if _, err = s.await("$/progress"); err != nil {
		return nil, err
	}
	lines := strings.Split(text, "\n")
	first := strings.Count(text[:strings.Index(text, "context ")], "\n")
	for _, method := range []string{"hover", "completion"} {
		var times []time.Duration
		for n := range b.edits {
			line := first + n*len(c.invariants)/b.edits
			column := strings.Index(lines[line], "self.") + len("self.")
			name := strings.FieldsFunc(lines[line][column:], func(r rune) bool { return r == ' ' || r == '-' })[0]
			start := time.Now()
			answer, err := s.ask(method, line, column+2)
			times = append(times, time.Since(start))
			if err != nil || !strings.Contains(answer, name) {
				return rows, cmp.Or(err, fmt.Errorf("the %s at line %d lacks %s", method, line+1, name))
			}
		}
		rows = append(rows, row{work: "A " + method + " in the class model while the solver is busy", time: spread(times)})
	}
	for len(s.arrivals) > 0 {
		if strings.Contains(string((<-s.arrivals).params), `"kind":"end"`) {
			return rows, fmt.Errorf("the solver was done before the %d requests were", 2*b.edits)
		}
	}
	return rows, nil
}
