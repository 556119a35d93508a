package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"testing"
	"time"
)

func TestTheServerEndsWithTheEditorsProcess(t *testing.T) {
	// The test's own program stands for the editor: it stays until it is killed.
	if os.Getenv("UMLLS_TEST_AS_EDITOR") != "" {
		time.Sleep(time.Hour)
	}
	editor := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	editor.Env = append(os.Environ(), "UMLLS_TEST_AS_EDITOR=1")
	if err := editor.Start(); err != nil {
		t.Fatal(err)
	}
	in, requests := io.Pipe()
	replies, out := io.Pipe()
	t.Cleanup(func() { _, _ = requests.Close(), replies.Close() })
	exited := make(chan int, 1)
	go func() { exited <- console{in: in, out: out, err: io.Discard}.run(t.Context(), []string{"serve"}) }()

	request := fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"processId":%d,"capabilities":{}}}`, editor.Process.Pid)
	_, _ = fmt.Fprintf(requests, "Content-Length: %d\r\n\r\n%s", len(request), request)
	if _, err := bufio.NewReader(replies).ReadString('}'); err != nil || len(exited) > 0 {
		t.Fatalf("the server does not serve a live editor: %v", err)
	}
	_ = editor.Process.Kill()
	_ = editor.Wait()
	select {
	case code := <-exited:
		if code != exitErrors {
			t.Errorf("the exit code is %d", code)
		}
	case <-time.After(time.Minute):
		t.Fatal("the server outlives its editor")
	}
}
