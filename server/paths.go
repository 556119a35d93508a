package server

import (
	"path"
	"strings"

	"go.lsp.dev/uri"

	"umlls/analysis"
	"umlls/analysis/project/settings"
)

// diskPath is the fs.FS path of a URI, if it names a place on this machine.
func diskPath(address uri.URI) (string, bool) {
	host := address.Authority()
	local := host == "" || host == "localhost"
	// An untitled buffer with a whole path is a file that is yet to be saved there.
	onDisk := address.IsFile() || address.Scheme() == "untitled" && path.IsAbs(address.Path())
	if !local || !onDisk {
		return "", false
	}
	return path.Join(".", path.Clean("/"+address.Path())), true
}

// documentPath is the path under which an open document is checked, if it is in a language of ours.
// What is not on disk lies in a virtual folder named after its scheme, so untitled buffers find each other.
func documentPath(address uri.URI, language string) (string, bool) {
	file, onDisk := diskPath(address)
	if !onDisk {
		file = "(" + address.Scheme() + ")" + path.Clean("/"+address.Authority()+"/"+address.Path())
	}
	if settings.IsFile(file) {
		return file, onDisk
	}
	if !analysis.Notations.Handles(file) && !strings.ContainsAny(language, "./") {
		// A language's id is its usual extension.
		file += "." + language
	}
	return file, analysis.Notations.Handles(file)
}

// fileURI is the canonical URI of a path on disk.
func fileURI(file string) uri.URI {
	return uri.FileFor(uri.PlatformPOSIX, "/"+file)
}
