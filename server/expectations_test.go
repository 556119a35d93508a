package server

import (
	"fmt"
	"slices"
	"testing"
)

func TestExpectationsAreListedAndCheckedOnTheEditorsText(t *testing.T) {
	e := solvingAtOnce(t, files{
		"w/jar.use": "model Jars class Jar attributes beans : Integer operations\n-- umlls:expect strong\n" +
			"fill() begin self.beans := 1 end end\n",
		"w/jar.soil": "!new Jar('jar')\n",
	})
	e.open("file:///w/jar.soil", "soil", "!new Jar('jar')\n-- umlls:expect jar.beans = 1\n!jar.fill()\n-- umlls:expect jar.beans = 1\n")
	ask := func(tested ...object) (outcomes []string) {
		var found []struct {
			Location location
			Outcome  string
		}
		e.call("umlls/expectations", object{"test": append([]object{}, tested...)}, &found)
		for _, one := range found {
			outcomes = append(outcomes, fmt.Sprint(one.Location.Range.Start.Line, " ", one.Outcome))
		}
		return outcomes
	}
	if got := ask(); !slices.Equal(got, []string{"1 ", "3 ", "1 "}) {
		t.Errorf("listed %q", got)
	}
	e.drawSolved(object{"textDocument": object{"uri": "file:///w/jar.soil"}})
	if got := ask(object{"uri": "file:///w/jar.soil"}, object{"uri": "file:///w/jar.use"}); !slices.Equal(got, []string{"1 unmet", "3 met", "1 met"}) {
		t.Errorf("checked %q", got)
	}
}
