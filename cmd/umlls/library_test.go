package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// rows reads a table whose cells are parted by broken bars, without its empty lines and comments.
func rows(t *testing.T, path string) [][]string {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	var table [][]string
	for line := range strings.Lines(string(data)) {
		if line = strings.TrimSpace(line); line != "" && !strings.HasPrefix(line, "# ") {
			cells := strings.Split(line, " ¦ ")
			for i := range cells {
				cells[i] = strings.TrimSpace(cells[i])
			}
			table = append(table, cells)
		}
	}
	if len(table) == 0 {
		t.Fatalf("%s has no rows", path)
	}
	return table
}

func TestLibraryInBothDialects(t *testing.T) {
	paths, err := filepath.Glob("testdata/library/*.txt")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no tables: %v", err)
	}
	for _, path := range paths {
		table := rows(t, path)
		for column, dialect := range []string{"ocl", "use"} {
			t.Run(filepath.Base(path)+"/"+dialect, func(t *testing.T) {
				arguments := []string{"eval", "--format", "json", "--dialect", dialect}
				for _, row := range table {
					arguments = append(arguments, "--expr="+row[0])
				}
				var answers struct {
					Results []struct{ Value, Error string }
				}
				must(t, json.Unmarshal([]byte(newSandbox(t).run(arguments...).stdout), &answers))
				for i, row := range table {
					want, got := row[min(1+column, len(row)-1)], answers.Results[i]
					fragment, refused := strings.CutPrefix(want, "error")
					if refused && (got.Error == "" || !strings.Contains(got.Error, strings.TrimSpace(fragment))) || !refused && got.Value != want {
						t.Errorf("%s is %s%s, want %s", row[0], got.Value, got.Error, want)
					}
				}
			})
		}
	}
}
