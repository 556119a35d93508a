package model

// Outline is what a notation says of a declaration and no analysis of states needs: only design rules read it.
type Outline struct {
	Named
	// Visibility is "public", "private", "protected" or "package".
	Visibility          string
	Abstract, IsPackage bool
	Owner               *Outline
}
