package docs_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"testing"
)

// An `if` header may name a value for its condition. Any other statement there is a step that hides on the line of another.
func TestEachIfHeaderServesItsCondition(t *testing.T) {
	places := token.NewFileSet()
	err := filepath.WalkDir("..", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == "node_modules" {
			return fs.SkipDir
		}
		if err != nil || filepath.Ext(name) != ".go" {
			return err
		}
		file, err := parser.ParseFile(places, name, nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		for node := range ast.Preorder(file) {
			if test, isIf := node.(*ast.IfStmt); isIf && test.Init != nil && !serves(test.Init, test.Cond) {
				t.Errorf("%s: put this header's statement on a line of its own", places.Position(test.Pos()))
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

// serves reports whether a statement assigns a variable that a condition reads.
func serves(header ast.Stmt, condition ast.Expr) bool {
	assignment, assigns := header.(*ast.AssignStmt)
	if !assigns || assignment.Tok != token.DEFINE && assignment.Tok != token.ASSIGN {
		return false
	}
	read := map[string]bool{}
	for node := range ast.Preorder(condition) {
		if name, isName := node.(*ast.Ident); isName {
			read[name.Name] = true
		}
	}
	for _, target := range assignment.Lhs {
		if name, isName := target.(*ast.Ident); isName && read[name.Name] {
			return true
		}
	}
	return false
}
