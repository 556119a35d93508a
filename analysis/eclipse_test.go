package analysis_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"umlls/analysis"
)

// coldCrate names the class of the second package. If that is Crate too, reuse must not go by names.
func depotMetamodel(limit int, coldCrate string) string {
	crate := func(name, rule string) string {
		return `<eClassifiers xsi:type="ecore:EClass" name="` + name + `" eSuperTypes="#//Load">
<eAnnotations source="OCL"><details key="light" value="` + rule + `"/></eAnnotations></eClassifiers>`
	}
	return `<ecore:EPackage name="depot" nsURI="urn:depot">
<eClassifiers xsi:type="ecore:EClass" name="Depot">
<eAnnotations source="OCL"><details key="lightFirst" value="loads->notEmpty() implies let least = loads->first().kg in loads->forAll(l | least &lt;= l.kg)"/></eAnnotations>
<eStructuralFeatures xsi:type="ecore:EReference" name="loads" upperBound="-1" eType="#//Load" containment="true"/></eClassifiers>
<eClassifiers xsi:type="ecore:EClass" name="Load">
<eAnnotations source="OCL"><details key="stacked" value="on = null or on.kg >= kg and on.oclIsKindOf(depot::Crate)"/></eAnnotations>
<eStructuralFeatures xsi:type="ecore:EAttribute" name="kg" eType="http://www.eclipse.org/emf/2002/Ecore#//EInt"/>
<eStructuralFeatures xsi:type="ecore:EReference" name="on" eType="#//Load"/></eClassifiers>
` + crate("Crate", fmt.Sprintf("kg &lt; %d", limit)) + `
<eSubpackages name="cold" nsURI="urn:cold">` + crate(coldCrate, "kg &lt; 3") + `</eSubpackages>
</ecore:EPackage>`
}

func depotState(loads []string) string {
	return `<d:Depot xmlns:d="urn:depot" xmlns:c="urn:cold">` + "\n" + strings.Join(loads, "\n") + "\n</d:Depot>"
}

func checkDepot(t testing.TB, w *analysis.Workspace, metamodel, state string) *analysis.Snapshot {
	t.Helper()
	snapshot, err := w.Check(t.Context(), analysis.Request{
		Editor: true, Overlay: map[string]string{"depot.ecore": metamodel, "today.xmi": state},
	})
	if err != nil {
		t.Fatal(err)
	}
	return snapshot
}

func TestEditsToXMLGiveWhatAFreshCheckGives(t *testing.T) {
	for _, coldCrate := range []string{"Crate", "Cooler"} {
		t.Run(coldCrate, func(t *testing.T) { editDepot(t, coldCrate) })
	}
}

func editDepot(t *testing.T, coldCrate string) {
	random := rand.New(rand.NewPCG(5, 5))
	load := func() string {
		return fmt.Sprintf(`<loads xsi:type="%s" kg="%d"%s/>`, oneOf(random, "d:Load", "d:Crate", "c:"+coldCrate), random.IntN(6),
			oneOf(random, "", ` on="//@loads.0"`, ` on="//@loads.3"`, ` on="//@loads.9"`))
	}
	loads, limit, w := []string{load(), load(), load(), load(), load()}, 3, emptyWorkspace()
	for range 400 {
		switch i, j := random.IntN(len(loads)), random.IntN(len(loads)); random.IntN(8) {
		case 0:
			limit = 2 + random.IntN(3)
		case 1, 2:
			loads[i], loads[j] = loads[j], loads[i]
		default:
			loads[i] = load()
		}
		metamodel, state := depotMetamodel(limit, coldCrate), depotState(loads)
		want := findings(checkDepot(t, emptyWorkspace(), metamodel, state))
		if diff := cmp.Diff(want, findings(checkDepot(t, w, metamodel, state))); diff != "" {
			t.Fatalf("after an edit that gives\n%s\n(-fresh +reused):\n%s", state, diff)
		}
	}
}

func TestDamagedXMLGetsPlacedDiagnostics(t *testing.T) {
	random := rand.New(rand.NewPCG(6, 6))
	damage := func(text string) string {
		from := random.IntN(len(text))
		to := min(len(text), from+random.IntN(12))
		return text[:from] + oneOf(random, "", "", "x", "<", "&", `"`, "#", "/", "é", " ", "-1") + text[to:]
	}
	metamodel, state := depotMetamodel(3, "Crate"), depotState([]string{
		`<loads kg="1"/>`, `<loads xsi:type="c:Crate" on="//@loads.0"><kg>4</kg></loads>`,
	})
	for range 1500 {
		requirePlaced(t, checkDepot(t, emptyWorkspace(), damage(metamodel), state).Diagnostics())
		requirePlaced(t, checkDepot(t, emptyWorkspace(), metamodel, damage(state)).Diagnostics())
	}
}

func BenchmarkXMIState(b *testing.B) {
	loads := make([]string, 33_000)
	for i := range loads {
		loads[i] = fmt.Sprintf(`<loads xsi:type="d:Crate" kg="2" on="//@loads.%d"/>`, i/2)
	}
	metamodel, state := depotMetamodel(3, "Crate"), depotState(loads)
	for b.Loop() {
		if found := checkDepot(b, emptyWorkspace(), metamodel, state).Diagnostics(); len(found) > 0 {
			b.Fatal(found[0].Message)
		}
	}
}
