package analysis

import (
	"umlls/lang/notation/use"
	"umlls/lang/source"
)

// product is what reading one model or running one script gave.
type product struct {
	report source.Report
	// inputs holds each file that was asked for; nil if it could not be read.
	inputs map[string]*source.File
	// located holds where each file that had to be searched for was found.
	located map[locator]string
}

func (p *pass) newProduct(file *source.File) product {
	return product{source.Report{Indexing: p.Editor}, map[string]*source.File{file.Path: file}, map[locator]string{}}
}

// current reports whether a product of an earlier check would come out the same now.
func (p *pass) current(made *product) bool {
	for name, then := range made.inputs {
		if now, _ := p.read(name); now != then {
			return false
		}
	}
	for key, then := range made.located {
		if p.locate(key) != then {
			return false
		}
	}
	return made.report.Indexing == p.Editor
}

// opener resolves the names in one file, and notes them as a product's inputs.
func (p *pass) opener(made *product) use.Opener {
	return func(from *source.File, name string) (*source.File, error) {
		target := p.resolve(from.Path, name)
		file, err := p.read(target)
		made.inputs[target] = file
		return file, err
	}
}
