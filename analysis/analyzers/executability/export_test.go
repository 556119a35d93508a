package executability

// Starts reports whether there are runs, all of which fail.
func (n *NoRun) Starts() bool { return n.failure != "" }
