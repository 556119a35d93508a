package analysis

import (
	"path"
	"regexp"
	"strings"

	"umlls/analysis/ide/index"
	"umlls/lang/core/model"
	"umlls/lang/source"
)

// ecorePath matches a reference to an element by its names: the file, if any, and the steps.
var ecorePath = regexp.MustCompile(`["\s]([^"\s#]*)#//([^"\s]+)`)

// stepsInEcore finds an Ecore element's name in the paths that lead to it or through it. The index lacks
// those that a check does not follow, such as the ones to a type parameter or in an annotation.
func stepsInEcore(files []*source.File, e index.Entity) (steps []source.Span) {
	own := pathInEcore(e.Core)
	if notationOf(e.Path) != ecoreModel || own == "" {
		return nil
	}
	for _, file := range files {
		if notationOf(file.Path) != ecoreModel {
			continue
		}
		for _, at := range ecorePath.FindAllStringSubmatchIndex(file.Text, -1) {
			target := file.Path
			if at[2] < at[3] {
				target = path.Join(path.Dir(file.Path), file.Text[at[2]:at[3]])
			}
			if target == e.Path && strings.HasPrefix(file.Text[at[4]:at[5]]+"/", own+"/") {
				steps = append(steps, file.Span(at[4]+len(own)-len(e.Name), at[4]+len(own)))
			}
		}
	}
	return steps
}

// pathInEcore is the steps from the root package to a class or its feature, or "".
func pathInEcore(d model.Declaration) string {
	var class *model.Class
	steps := ""
	switch d := d.(type) {
	case *model.Class:
		class = d
	case *model.Operation:
		class, steps = d.Owner, "/"+d.Name
	case *model.Property:
		class, steps = d.Owner, "/"+d.Name
	}
	if class == nil {
		return ""
	}
	steps = class.Name + steps
	for p := class.Package; p != nil && p.Parent != nil; p = p.Parent {
		steps = p.Name + "/" + steps
	}
	return steps
}
