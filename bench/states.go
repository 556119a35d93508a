package main

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

const fleetModel = `model Fleet
class Convoy
attributes
  fuel : Integer
end
class Ship
attributes
  serial : Integer
  knots : Integer
end
association Sails between
  Convoy[1] role convoy
  Ship[1..*] role ships
end
association Escorts between
  Ship[0..1] role escort
  Ship[*] role wards
end
constraints
context Ship
  inv moves: self.knots > 0
  inv keepsUp: self.escort.isDefined() implies self.knots <= self.escort.knots
  inv together: self.wards->forAll(w | w.convoy = self.convoy)
context Convoy
  inv numbered: self.ships->isUnique(serial)
  inv supplied: self.ships.knots->sum() <= self.fuel
`

// pairRules compare every ship with every other.
const pairRules = `context Ship
  inv unique: Ship.allInstances()->isUnique(serial)
  inv pairwise: Ship.allInstances()->forAll(a, b | a <> b implies a.serial <> b.serial)
  inv alone: Ship.allInstances()->forAll(s | s.serial = self.serial implies s = self)
`

// The speed of an escort, and that of a ship which it cannot keep up with.
const escortKnots, tooFast = 50, 60

// convoySize counts a convoy and its ships.
const convoySize = 21

// fleet writes convoys of an escort and 19 ships, and names the ships that are too fast: about one in fifty.
func fleet(objects int) (script string, fast []string) {
	random := rand.New(rand.NewPCG(3, 4))
	text := &strings.Builder{}
	for convoy := range objects / convoySize {
		fmt.Fprintf(text, "!new Convoy('c%d')\n!c%[1]d.fuel := 5000\n", convoy)
		for n := range 20 {
			ship := fmt.Sprintf("s%d_%d", convoy, n)
			knots := 10 + random.IntN(30)
			if n == 0 {
				knots = escortKnots
			} else if random.IntN(50) == 0 {
				knots = tooFast
				fast = append(fast, ship)
			}
			fmt.Fprintf(text, "!new Ship('%s')\n!%[1]s.serial := %d\n!%[1]s.knots := %[3]d\n", ship, 20*convoy+n, knots)
			fmt.Fprintf(text, "!insert (c%d, %s) into Sails\n", convoy, ship)
			if n > 0 {
				fmt.Fprintf(text, "!insert (s%d_0, %s) into Escorts\n", convoy, ship)
			}
		}
	}
	return text.String(), fast
}
