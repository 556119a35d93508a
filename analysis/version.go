package analysis

import "runtime/debug"

// release is the version of umlls. editors/vscode/package.json has the same, and a release is not built unless it does.
const release = "0.1.0"

// Version is the release, with the commit that it was built from if Go recorded one: "0.1.0+1a2b3c4".
func Version() string {
	settings := map[string]string{}
	if build, known := debug.ReadBuildInfo(); known {
		for _, setting := range build.Settings {
			settings[setting.Key] = setting.Value
		}
	}
	commit := settings["vcs.revision"]
	if commit == "" {
		return release
	}
	version := release + "+" + commit[:min(len(commit), 7)]
	if settings["vcs.modified"] == "true" {
		version += ".modified"
	}
	return version
}
