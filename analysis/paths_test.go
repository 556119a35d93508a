package analysis

import (
	"io/fs"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

// careless is a disk that keeps the case of names but ignores it, and notes what is asked of it.
type careless struct {
	files fstest.MapFS
	asked *[]string
}

func (c careless) Open(name string) (fs.File, error) {
	*c.asked = append(*c.asked, name)
	for stored := range c.files {
		if len(stored) >= len(name) && strings.EqualFold((stored + "/")[:len(name)+1], name+"/") {
			name = stored[:len(name)]
		}
	}
	return c.files.Open(name)
}

func TestEverySpellingOfAPathIsOneFile(t *testing.T) {
	const saved = "model Shop\nclass Item end\n"
	for _, spelling := range []string{
		`../Models/Shop.use`, `..\models\SHOP.USE`, `C:\Work\Models\Shop.use`, `c:/work/models/shop.use`,
		`/C:/Work/Models/Shop.use`, `\Work\Models\Shop.use`, `../../../../Work/Models/Shop.use`,
	} {
		disk := careless{fstest.MapFS{
			"c:/Work/Models/Shop.use":  {Data: []byte(saved)},
			"c:/Work/States/shop.soil": {Data: []byte("open " + spelling + "\n!new Unsaved('u')\n")},
		}, new([]string)}
		// The editor has its own spelling of the folder that it was started in.
		request := Request{
			Paths:   []string{"c:/WORK"},
			Overlay: map[string]string{"c:/WORK/Models/Shop.use": saved + "class Unsaved end\n"},
			Editor:  true,
		}
		snapshot, err := NewWorkspace(disk).Check(t.Context(), request)
		if err != nil || len(snapshot.Files()) != 2 || len(snapshot.Diagnostics()) > 0 {
			t.Errorf("with %s: %d files, %v, %v", spelling, len(snapshot.Files()), snapshot.Diagnostics(), err)
		}
	}
}

func TestANameInAModelLeadsToNoNetworkShare(t *testing.T) {
	for _, name := range []string{`\\host\share\m.use`, `//host/share/m.use`, `../../host/share/m.use`} {
		disk := careless{fstest.MapFS{"c:/w/s.soil": {Data: []byte("open " + name + "\n")}}, new([]string)}
		if _, err := NewWorkspace(disk).Check(t.Context(), Request{Paths: []string{"c:/w"}}); err != nil {
			t.Fatal(err)
		}
		off := func(asked string) bool { return strings.Contains(asked, "host") && !strings.HasPrefix(asked, "c:/") }
		if !slices.Contains(*disk.asked, "c:/host/share/m.use") || slices.ContainsFunc(*disk.asked, off) {
			t.Errorf("%s has the disk asked for %q", name, *disk.asked)
		}
	}
}
