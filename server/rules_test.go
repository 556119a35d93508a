package server

import "testing"

var yard = files{"w/yard.use": `model Yard
class Engine end
class Wagon end
association Pulls between Engine[0..1] role engine Wagon[*] role train end
`}

const couple = `import 'yard.use'
rule couple {
	match { e : Engine; w : Wagon }
	create { Pulls(e, w) }
}
`

func TestAGraphRuleHasALensNamesAndFixes(t *testing.T) {
	b := openSolved(t, yard, "yard.rules", crlf(couple))
	equal(t, b.lenses(b.address), []string{"can break the model (weak, proved)"})
	contains(t, b.hover(b.address, 3, 11).Contents.Value, "association Pulls between")
	contains(t, b.hover(b.address, 1, 6).Contents.Value, "rule couple(e : Engine, w : Wagon)")
	equal(t, len(b.definition(b.address, 2, 14)), 1)

	b.apply(b.fix("Forbid `engine : Engine; Pulls(engine, w)`"))
	contains(t, b.text, crlf("}\n\tforbid { engine : Engine; Pulls(engine, w) }\n\tcreate"))
	equal(t, b.lenses(b.address), []string{"never breaks the model (strong, proved)"})
}

func TestAHenshinModuleHasALensAndLeadsToItsMetamodel(t *testing.T) {
	metamodel := files{"w/yard.ecore": `<ecore:EPackage xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xmlns:ecore="http://www.eclipse.org/emf/2002/Ecore" name="yard" nsURI="urn:yard">
<eClassifiers xsi:type="ecore:EClass" name="Wagon">
<eStructuralFeatures xsi:type="ecore:EReference" name="next" lowerBound="1" eType="#//Wagon"/>
</eClassifiers>
</ecore:EPackage>
`}
	b := openSolved(t, metamodel, "yard.henshin", `<henshin:Module xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xmlns:henshin="http://www.eclipse.org/emf/2011/Henshin">
<units xsi:type="henshin:Rule" name="build"><rhs><nodes name="w">
<type href="yard.ecore#//Wagon"/>
</nodes></rhs></units>
</henshin:Module>
`)
	equal(t, b.lenses(b.address), []string{"can never make a valid change (non-executable, proved)"})
	contains(t, b.hover(b.address, 2, 27).Contents.Value, "class Wagon")
	equal(t, len(b.definition(b.address, 2, 27)), 1)
}
