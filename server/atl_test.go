package server

import "testing"

var kitchen = files{
	"w/Kitchen.use": "model Kitchen\nclass Dish\nattributes\n  grams : Integer -- as served\nend\n",
	"w/Menu.use":    "model Menu\nclass Line attributes grams : Integer end\nconstraints context Line inv portion: grams > 0\n",
}

const printMenu = `module Print;
create OUT : Menu from IN : Kitchen;
helper context Kitchen!Dish def : served : Integer = self.grams;
rule Dish2Line {
	from d : Kitchen!Dish
	to l : Menu!Line (grams <- d.served)
}
`

func TestAnATLRuleHasALensNamesAndFixes(t *testing.T) {
	b := openSolved(t, kitchen, "print.atl", crlf(printMenu))
	equal(t, b.lenses(b.address), []string{"can break the model (weak, proved)"})
	contains(t, b.hover(b.address, 2, 59).Contents.Value, "as served")
	contains(t, b.hover(b.address, 5, 32).Contents.Value, "def : served : Integer")
	contains(t, b.hover(b.address, 5, 4).Contents.Value, "Take this valid source model")
	equal(t, len(b.definition(b.address, 4, 20)), 1)

	b.apply(b.fix("Add `d.served > 0` to the filter of Dish2Line, and leave out the matches with no `d.served`"))
	contains(t, b.text, crlf("from d : Kitchen!Dish (if d.served.oclIsUndefined() then false else d.served > 0 endif)\n"))
	equal(t, b.lenses(b.address), []string{"never breaks the model (strong, proved)"})
}
