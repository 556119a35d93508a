package disk

import (
	"errors"
	"io/fs"
	"testing"
)

func TestPathsOfWindows(t *testing.T) {
	for _, c := range []struct{ folder, typed, path, native, relative string }{
		{`C:\Ada`, `m\shop.use`, "c:/Ada/m/shop.use", `c:\Ada\m\shop.use`, "m/shop.use"},
		{`C:\Ada`, `c:/Ada/shop.use`, "c:/Ada/shop.use", `c:\Ada\shop.use`, "shop.use"},
		{`C:\Ada`, `\shop.use`, "c:/shop.use", `c:\shop.use`, "../shop.use"},
		{`C:\Ada`, `..\..`, "c:", `c:\`, ".."},
		{`C:\Ada`, `D:\shop.use`, "d:/shop.use", `d:\shop.use`, `d:\shop.use`},
		{`\\Host\Share\Ada`, `shop.use`, `\\host\share/Ada/shop.use`, `\\host\share\Ada\shop.use`, "shop.use"},
	} {
		path := Path(c.folder, c.typed)
		if native, relative := Native(path), Relative(c.folder, path); path != c.path || native != c.native || relative != c.relative {
			t.Errorf("%s in %s is %s, %s and %s", c.typed, c.folder, path, native, relative)
		}
	}
}

func TestNothingLiesBesideTheDrives(t *testing.T) {
	for _, name := range []string{".", "umlls.toml", "(untitled)/Untitled-1.use"} {
		if _, err := fs.Stat(FS{}, name); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%s: %v", name, err)
		}
	}
}
