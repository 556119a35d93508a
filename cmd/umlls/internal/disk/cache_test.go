package disk

import (
	"io/fs"
	"os"
	"path"
	"testing"
)

func TestKeptFilesAreRestoredAndVersionsKeptApart(t *testing.T) {
	for _, variable := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		t.Setenv(variable, t.TempDir())
	}
	keep := func(text string) string {
		t.Helper()
		folder, err := FS{}.Keep("manual", map[string]string{"guides/a.md": text})
		if kept, _ := fs.ReadFile(FS{}, path.Join(folder, "guides/a.md")); err != nil || string(kept) != text {
			t.Fatalf("%s holds %q: %v", folder, kept, err)
		}
		return folder
	}
	first := keep("one")
	if err := os.WriteFile(Native(path.Join(first, "guides/a.md")), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	if keep("one") != first || keep("two") == first {
		t.Error("the folder does not go by the files")
	}
}
