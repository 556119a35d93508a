package metamodel

import "testing"

func TestNoMetaclassInheritsTwoFeaturesOfOneName(t *testing.T) {
	for _, class := range New().Classes {
		seen := map[string]string{}
		for _, attribute := range class.AllAttributes() {
			if other, taken := seen[attribute.Name]; taken {
				t.Errorf("%s has both %s and %s", class.Name, other, attribute.FullName())
			}
			seen[attribute.Name] = attribute.FullName()
		}
	}
}

func TestIsURI(t *testing.T) {
	for uri, want := range map[string]bool{
		"http://www.eclipse.org/uml2/5.0.0/UML":                  true,
		"http://www.eclipse.org/uml2/2.1.0/UML#/":                true,
		"http://www.omg.org/spec/UML/20131001":                   true,
		"pathmap://UML_METAMODELS/UML.metamodel.uml#_0":          true,
		"platform:/plugin/org.eclipse.uml2.uml/model/UML.ecore":  true,
		"../../org.eclipse.uml2.uml/model/UML.ecore#/":           true,
		"http://www.eclipse.org/uml2/5.0.0/UML/Profile/Standard": false,
		"UML.ecore": false,
	} {
		if IsURI(uri) != want {
			t.Errorf("IsURI(%q) is %v", uri, !want)
		}
	}
}

func BenchmarkNew(b *testing.B) {
	for b.Loop() {
		New()
	}
}
