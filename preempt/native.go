//go:build !js

package preempt

func giveWay() {}

// Descend is called at each level of a recursion that can go thousands deep.
func Descend(int) {}
