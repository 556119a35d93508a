//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"
)

// argumentsVariable turns the test program into umlls, since the line editor takes the terminal of its own process.
const argumentsVariable = "UMLLS_TEST_ARGUMENTS"

func TestAsTheProgram(t *testing.T) {
	arguments := os.Getenv(argumentsVariable)
	if arguments == "" {
		t.Skip("only the tests on a terminal start this")
	}
	os.Args = append([]string{"umlls"}, strings.Fields(arguments)...)
	main()
}

// terminal is umlls on a pseudo-terminal.
type terminal struct {
	t       *testing.T
	program *exec.Cmd
	keys    *os.File
	shown   chan string
	unread  string
}

func (s *sandbox) startOnTerminal(arguments string) *terminal {
	self, err := os.Executable()
	must(s.t, err)
	program := exec.CommandContext(s.t.Context(), self, "-test.run=^TestAsTheProgram$")
	program.Dir = s.folder
	home := filepath.Join(s.folder, ".home")
	program.Env = []string{argumentsVariable + "=" + arguments, "TERM=xterm", "NO_COLOR=1", "HOME=" + home}
	keys, err := pty.StartWithSize(program, &pty.Winsize{Rows: 40, Cols: 120})
	must(s.t, err)
	s.t.Cleanup(func() { _ = keys.Close() })
	shown := make(chan string, 1<<12)
	go func() {
		defer close(shown)
		for buffer := make([]byte, 1<<12); ; {
			n, err := keys.Read(buffer)
			if err != nil {
				return
			}
			shown <- string(buffer[:n])
		}
	}()
	return &terminal{t: s.t, program: program, keys: keys, shown: shown}
}

// press sends some keys, and waits for some texts in order. Its limit only keeps a failure from hanging.
func (m *terminal) press(keys string, wanted ...string) {
	m.t.Helper()
	_, err := m.keys.WriteString(keys)
	must(m.t, err)
	for _, text := range wanted {
		for !strings.Contains(m.unread, text) {
			select {
			case more, open := <-m.shown:
				if !open {
					m.t.Fatalf("after %q the program ended without %q:\n%q", keys, text, m.unread)
				}
				m.unread += more
			case <-time.After(time.Minute):
				m.t.Fatalf("after %q there is no %q:\n%q", keys, text, m.unread)
			}
		}
		_, m.unread, _ = strings.Cut(m.unread, text)
	}
}

func (m *terminal) wantExit(code int) {
	m.t.Helper()
	_ = m.program.Wait()
	if got := m.program.ProcessState.ExitCode(); got != code {
		m.t.Errorf("the exit code is %d, want %d", got, code)
	}
}

const spinningMill = `model Mill
class Silo
attributes
  tons : Integer init = 0
operations
  spin() begin declare n : Integer; self.tons := 5; n := ReadInteger(); while true do WriteLine('spinning') end end
constraints
  inv fits: tons <= 10
end`

const (
	up, ctrlC, ctrlD = "\x1b[A", "\x03", "\x04"
	newPrompt        = "\numlls> "
)

func TestTheShellOnATerminal(t *testing.T) {
	t.Parallel()
	box := newSandbox(t)
	box.write("mill.use", spinningMill)
	m := box.startOnTerminal("shell mill.use")
	m.press("", newPrompt)
	m.press("!new Si\t('store')\r", newPrompt)
	m.press("!sto\t.ton\t := 12\r", newPrompt)
	m.press("?store.tons\r", "-> 12 : Integer", newPrompt)
	m.press("che\t\r", "store breaks Silo::fits", "cause: store.tons", newPrompt)
	m.press("undo\r", "undone: !store.tons := 12", newPrompt)
	m.press(up+up+up+"\r", "-> 0 : Integer", newPrompt)

	m.press("!if true then\r", "\n   ... ")
	m.press("store.tons := 99", "99")
	m.press(ctrlC, newPrompt)
	m.press("!store.spin()\r", "\ninput> ")
	m.press("1\r", "spinning")
	m.press(ctrlC, "it was interrupted", "inside store.spin()", newPrompt)
	m.press("?store.tons\r", "-> 0 : Integer", newPrompt)

	m.press("save day.soil\r", "saved day.soil", newPrompt)
	if got, want := box.read("day.soil"), "open mill.use\n!new Silo('store')\n?store.tons\n?store.tons\n"; got != want {
		t.Errorf("the script is %q, want %q", got, want)
	}
	box.write("mill.use", strings.Replace(spinningMill, "init = 0", "init = 7", 1))
	m.press("open da\t\r", "-> 7 : Integer", newPrompt)
	m.press("?6 * 7\r", newPrompt)
	m.press(ctrlD)
	m.wantExit(exitClean)

	again := box.startOnTerminal("shell mill.use")
	again.press("", newPrompt)
	again.press(up+"\r", "-> 42 : Integer", newPrompt)
	again.press("quit\r")
	again.wantExit(exitClean)
}

func TestCtrlCEndsARunAndSaysWhere(t *testing.T) {
	t.Parallel()
	box := newSandbox(t)
	box.write("mill.use", spinningMill)
	box.write("day.soil", "!new Silo('a')\n!a.spin()\n!a.spin()\n")
	m := box.startOnTerminal("run day.soil")
	m.press("1\r", "spinning")
	m.press(ctrlC, "day.soil:2:2", "it was interrupted", "inside a.spin()")
	m.wantExit(exitErrors)
}
