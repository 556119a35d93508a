package notation

import (
	"regexp"
	"slices"
	"strings"
)

// URI is a file as another one names it: by relative path, by nsURI, or by a path in Eclipse's workspace.
type URI string

// HasScheme tells a scheme from a drive letter.
func (u URI) HasScheme() bool {
	scheme, _, found := strings.Cut(string(u), ":")
	return found && len(scheme) > 1
}

// InWorkspace reports whether the URI starts at an Eclipse project, whose folder may have another name here.
func (u URI) InWorkspace() bool { return u.startsWith("platform:", "pathmap:", "file:", "/", "../../") }

// InEclipse reports whether the URI leads into a plug-in, which Eclipse has without the user's project having it.
func (u URI) InEclipse() bool {
	return u.startsWith("platform:/plugin/", "pathmap:", "platform:/resource/org.eclipse.") ||
		strings.Contains(string(u), "../../org.eclipse.")
}

// IsEclipses reports whether an nsURI is that of one of Eclipse's tools, which keep their diagrams and options in XMI too.
func (u URI) IsEclipses() bool { return u.startsWith("http://www.eclipse.org/") }

func (u URI) startsWith(starts ...string) bool {
	return slices.ContainsFunc(starts, func(start string) bool { return strings.HasPrefix(string(u), start) })
}

// Dependency names a file of another project in one way, however the URI spells it. It is "" for a path within the project.
func (u URI) Dependency() string {
	if !u.HasScheme() && !u.InWorkspace() {
		return ""
	}
	return toProject.ReplaceAllString(string(u), "")
}

var toProject = regexp.MustCompile(`^(?:(?:platform:)?/(?:resource|plugin)/|(?:\.\./)+)`)
