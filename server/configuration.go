package server

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"umlls/analysis"
	"umlls/analysis/project/settings"
	"umlls/lang/source"
)

// anyFolder stands for the files outside all workspace folders.
const anyFolder = "."

// configuration is what the editor's settings say.
type configuration struct {
	// raw holds the JSON for each folder, and byFolder what that means. Both are replaced, never changed.
	raw      map[string][]byte
	byFolder map[string]settings.Settings
	// warning is the last message about them, and asked counts the requests for them.
	warning string
	asked   int
}

type configurationParams struct {
	Settings protocol.LSPAny `json:"settings"`
}

func (s *server) didChangeConfiguration(params *configurationParams) error {
	if s.abilities.configuration {
		s.askForSettings()
	} else if sent, err := decode[map[string]protocol.LSPAny](params.Settings); err == nil {
		s.configure(map[string][]byte{anyFolder: (*sent)[name]})
	}
	return nil
}

// askForSettings returns at once. The first check does not wait for the reply, so an editor that sends none is still served.
func (s *server) askForSettings() {
	if !s.abilities.configuration {
		return
	}
	s.configuration.asked++
	asked, folders := s.configuration.asked, append(slices.Clone(s.folders), anyFolder)
	params := &protocol.ConfigurationParams{}
	for _, folder := range folders {
		item := protocol.ConfigurationItem{Section: new(name)}
		if folder != anyFolder {
			item.ScopeURI = new(fileURI(folder))
		}
		params.Items = append(params.Items, item)
	}
	// The reply cannot be read until the present message has been handled.
	go func() {
		_, err := contain(func() (any, error) {
			replies, err := s.client.Configuration(s.life, params)
			raw := map[string][]byte{}
			for i, reply := range replies[:min(len(replies), len(folders))] {
				raw[folders[i]] = reply
			}
			s.turn.Lock()
			defer s.turn.Unlock()
			if err == nil && asked == s.configuration.asked && !s.shutDown.Load() {
				s.configure(raw)
			}
			return nil, err
		})
		if err != nil && s.life.Err() == nil {
			logError(s.life, s.client, "asking for the settings", err)
		}
	}()
}

// configure checks the workspace again if the settings mean something new.
func (s *server) configure(raw map[string][]byte) {
	before := s.configuration.byFolder
	s.configuration.raw = raw
	s.readSettings()
	if !reflect.DeepEqual(before, s.configuration.byFolder) {
		s.recheck()
	}
}

// readSettings looks at the disk, since settings name files and folders.
func (s *server) readSettings() {
	c := &s.configuration
	var problems []string
	byFolder, empty := map[string]settings.Settings{}, true
	for _, folder := range append(slices.Clone(s.folders), anyFolder) {
		data, own := c.raw[folder]
		if !own {
			data = c.raw[anyFolder]
		}
		read, wrong := analysis.EditorSettings(s.life, s.fsys, folder, data)
		// A relative path means nothing outside the workspace's folders, and is no mistake there.
		if folder != anyFolder || len(s.folders) == 0 {
			problems = append(problems, wrong...)
		}
		byFolder[folder], empty = read, empty && read.IsEmpty()
	}
	c.byFolder = byFolder
	if empty {
		c.byFolder = nil
	}
	warning := ""
	slices.Sort(problems)
	if problems != nil {
		warning = source.Shorten(fmt.Sprintf("In the settings of %s: %s", name, strings.Join(slices.Compact(problems), "; and ")), 1000)
	}
	if warning != c.warning && warning != "" {
		// There is nobody else to tell.
		_ = s.client.ShowMessage(s.life, &protocol.ShowMessageParams{Type: protocol.MessageTypeWarning, Message: warning})
	}
	c.warning = warning
}
