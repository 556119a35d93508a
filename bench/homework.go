package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
)

// clinicModel has a place for each of clinicRules.
const clinicModel = `model Clinic
enum Urgency { routine, acute }
abstract class Person attributes name : String  age : Integer end
class Patient < Person attributes insured : Boolean end
class Doctor < Person attributes salary : Integer end
class Nurse < Person attributes hours : Integer end
class Hospital attributes budget : Integer end
class Ward attributes floor : Integer end
class Bed attributes number : Integer end
class Visit attributes urgency : Urgency  start : Integer  finish : Integer end
class Prescription attributes dose : Integer end
class Drug attributes maxDose : Integer end
composition Has between Hospital[1] role hospital Ward[1..*] role wards end
composition Holds between Ward[1] role ward Bed[%s] role beds end
association Employs between Hospital[1] role employer Doctor[*] role doctors end
association Staffs between Ward[1] role ward Nurse[%s] role nurses end
association Lies between Bed[0..1] role bed Patient[0..1] role patient end
association Attends between Patient[1] role patient Visit[*] role visits end
association Sees between Doctor[1] role doctor Visit[*] role visits end
composition Orders between Visit[1] role visit Prescription[*] role prescriptions end
association Names between Drug[1] role drug Prescription[*] role prescriptions end
constraints
context Person inv born: age <> null and age >= 0
context Bed inv numbered: number <> null
context Visit inv timed: start <> null and finish <> null
context Prescription inv dosed: dose <> null and drug.maxDose <> null
%s
%s
%s
%s
%s
%s
`

// clinicRules holds, for each place, the reference's text, another that means the same, a stronger one and a weaker one.
var clinicRules = [][4]string{
	{"0..4", "0..2, 3..4", "0..3", "*"},
	{"1..*", "1, 2..*", "2..*", "*"},
	{
		"context Doctor inv adult: age >= 25", "context Hospital inv adult: not doctors->exists(d | d.age < 25)",
		"context Doctor inv adult: age > 25", "context Doctor inv adult: age >= 18",
	},
	{
		"context Visit inv forwards: start < finish", "context Patient inv forwards: visits->forAll(v | v.finish - v.start >= 1)",
		"context Visit inv forwards: start + 5 < finish", "context Visit inv forwards: start <= finish",
	},
	{
		"context Prescription inv safe: dose <= drug.maxDose", "context Drug inv safe: prescriptions->select(p | p.dose > maxDose)->isEmpty()",
		"context Prescription inv safe: dose < drug.maxDose", "",
	},
	{
		"context Ward inv apart: beds->isUnique(number)", "context Ward inv apart: beds->forAll(a, b | a.number = b.number implies a = b)",
		"context Bed inv apart: Bed.allInstances()->isUnique(number)", "",
	},
	{
		"context Visit inv admitted: urgency = Urgency::acute implies patient.bed <> null",
		"context Patient inv admitted: bed = null implies visits->forAll(v | v.urgency <> Urgency::acute)",
		"context Visit inv admitted: patient.bed <> null",
		"context Visit inv admitted: urgency = Urgency::acute and patient.insured = true implies patient.bed <> null",
	},
	{
		"context Doctor inv load: visits->size() <= 3", "context Doctor inv load: not (visits->size() > 3)",
		"context Doctor inv load: visits->size() < 3", "context Doctor inv load: visits->size() <= 4",
	},
}

// homework writes a model in which each rule is reworded or not, and one is stronger or weaker if that is asked for.
func homework(random *rand.Rand, stronger, weaker bool) string {
	places := random.Perm(len(clinicRules))
	texts := make([]any, len(clinicRules))
	for i, rule := range clinicRules {
		texts[i] = rule[random.IntN(2)]
	}
	if stronger {
		texts[places[0]] = clinicRules[places[0]][2]
	}
	if weaker {
		texts[places[1]] = clinicRules[places[1]][3]
	}
	return fmt.Sprintf(clinicModel, texts...)
}

// compare marks submissions, of which a quarter each are equivalent, stronger, weaker and different.
func (b *bench) compare() ([]row, error) {
	var texts []any
	for _, rule := range clinicRules {
		texts = append(texts, rule[0])
	}
	files := map[string]string{"reference.use": fmt.Sprintf(clinicModel, texts...)}
	random := rand.New(rand.NewPCG(1, 1))
	var want []string
	for i := range b.scaled(100) {
		files[fmt.Sprintf("handed-in/%04d.use", i)] = homework(random, i&1 != 0, i&2 != 0)
		want = append(want, []string{"equivalent", "stronger", "weaker", "different"}[i%4]+" by proof")
	}
	folder, err := b.write("compare", files)
	if err != nil {
		return nil, err
	}
	reference, others := filepath.Join(folder, "reference.use"), filepath.Join(folder, "handed-in")
	took, err := b.clock(b.runs, b.program, "compare", "--format", "json", reference, others)
	var answer struct {
		Results []struct{ Verdict, Basis string }
	}
	err = errors.Join(err, json.Unmarshal(took.output, &answer))
	var got []string
	for _, result := range answer.Results {
		got = append(got, result.Verdict+" by "+result.Basis)
	}
	if err == nil && !slices.Equal(got, want) {
		err = fmt.Errorf("the verdicts are %s", strings.Join(got, ", "))
	}
	work := fmt.Sprintf("`compare`, %d submissions of a model with 10 classes", len(want))
	return []row{{work: work, time: milliseconds(took.Duration), memory: took.memory}}, err
}
