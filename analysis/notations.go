package analysis

import (
	"path"
	"slices"
	"strings"
)

type notation uint8

const (
	foreign notation = iota
	useModel
	useScript
	alfText // a unit or a sheet
	oclDocument
	studied // see studyExtensions
	ecoreModel
	umlModel
	xmiState
)

// Extensions lists the kinds of file that can be checked.
var Extensions = append([]string{".use", ".soil", ".cmd", ".alf", ".ocl", ".ecore", ".uml", ".xmi"}, studyExtensions...)

func notationOf(name string) notation {
	switch strings.ToLower(path.Ext(name)) {
	case ".use":
		return useModel
	case ".soil", ".cmd":
		return useScript
	case ".alf":
		return alfText
	case ".ocl":
		return oclDocument
	case ".ecore":
		return ecoreModel
	case ".uml":
		return umlModel
	case ".xmi":
		return xmiState
	}
	if slices.Contains(studyExtensions, strings.ToLower(path.Ext(name))) {
		return studied
	}
	return foreign
}

// Handles reports whether a file is of a kind that can be checked.
func Handles(name string) bool { return notationOf(name) != foreign }
