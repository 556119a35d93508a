package document

import "umlls/lang/notation"

// Extension is the ending of a document's file.
const Extension = ".ocl"

// In gives the document at a path of the workspace, or nil if that cannot be read.
func In(h notation.Host, name string) *Document {
	return notation.Remember(h, "OCL document", name, func(h notation.Host, name string) *Document {
		file, _ := h.File(name)
		if file == nil {
			return nil
		}
		h.Parsed(1)
		return Parse(file)
	})
}

// Of lists the documents among a model's parts.
func Of(h notation.Host, m *notation.Model) (documents []*Document) {
	for i, part := range m.Parts {
		if notation.Extension(part.File.Path) == Extension {
			parsed := In(h, part.File.Path)
			m.Parts[i].Syntax = parsed
			documents = append(documents, parsed)
		}
	}
	return documents
}

// Embedder is the Syntax of a model whose own file holds OCL.
type Embedder interface{ EmbeddedOCL() []Embedded }
