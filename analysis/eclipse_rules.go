package analysis

import (
	"path"
	"slices"

	"umlls/lang/notation/ecore"
	"umlls/lang/source"
)

// ecoreItself stands for the model of a document that constrains Ecore, and so every metamodel near it.
const ecoreItself = "\x00Ecore"

// ecoreRules checks a document that constrains Ecore on the metamodels in its folder and below.
func (p *pass) ecoreRules(file *source.File) {
	var subjects []*source.File
	for _, other := range p.requested {
		if notationOf(other.Path) == ecoreModel && isBelow(other.Path, path.Dir(file.Path)) {
			subjects = append(subjects, other)
		}
	}
	ran := p.scripts[file.Path]
	if ran == nil || !slices.Equal(ran.subjects, subjects) || !p.current(&ran.product) {
		rules := &loadedModel{product: p.newProduct(file), file: file}
		p.attachDocument(&rules.parts, file)
		p.complete(rules, nil, p.loadEcore(rules, ecore.Builtin()))
		ran = &ranScript{product: rules.product, file: file, subjects: subjects}
		if subjects == nil {
			ran.report.Add(skipIdleRules(file, "metamodel"))
		}
		for _, subject := range subjects {
			// What is wrong with the metamodel as such has been said when it was read as one.
			scratch := ran.product
			scratch.report = source.Report{}
			instance := rules.ecore.Instantiate(p.readXML(subject.Path, &scratch), p.xmlOpener(&scratch), &scratch.report)
			for _, d := range p.validateInstance(instance, rules, subject, nil).Diagnostics {
				if d.Code != source.MultiplicityViolated && d.Code != source.CompositionViolated {
					ran.found = append(ran.found, d)
				}
			}
		}
	}
	p.now.scripts[file.Path] = ran
}
