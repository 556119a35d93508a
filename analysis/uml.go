package analysis

import (
	"umlls/lang/ocl/document"
	"umlls/lang/uml"
)

// loadUML reads a UML model, and gives the OCL in it.
func (p *pass) loadUML(loaded *loadedModel) []document.Embedded {
	read := uml.Declare(p.readXML(loaded.file.Path, &loaded.product), p.xmlOpener(&loaded.product), &loaded.report)
	loaded.model, loaded.counts.Classes, loaded.counts.Associations = read.Model, read.Classes, read.Associations
	return read.Embedded
}
