package model

import "strings"

// RoleName is the role that an end gets if it names none.
func RoleName(class string) string {
	class = class[strings.LastIndex(class, "#")+1:]
	for _, first := range class {
		return strings.ToLower(string(first)) + class[len(string(first)):]
	}
	return ""
}
