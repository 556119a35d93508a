package server

import (
	"path"

	"go.lsp.dev/protocol"

	"umlls/docs"
	"umlls/lang/source"
)

// keeper is a file system that has a place for files of the server's own.
type keeper interface {
	Keep(name string, files map[string]string) (folder string, err error)
}

// manualFolder puts the manual where an editor can open it, since there is no web site to link to. It gives "" if it cannot.
func (s *server) manualFolder() string {
	disk, ok := s.fsys.(keeper)
	if !ok {
		return ""
	}
	folder, err := disk.Keep("manual", docs.Pages(source.CodeNames()))
	if err != nil {
		logError(s.life, s.client, "writing the manual, to which codes would link", err)
	}
	return folder
}

func (v view) descriptionOf(code source.Code) protocol.CodeDescription {
	if v.manual == "" {
		return protocol.CodeDescription{}
	}
	return protocol.CodeDescription{Href: fileURI(path.Join(v.manual, docs.PageOf(string(code))))}
}
