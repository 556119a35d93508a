package server

import (
	"context"
	"encoding/json"
	"fmt"
	"io"

	"go.lsp.dev/jsonrpc2"
)

// frames is the library's stream, with the methods that its connection looks for.
type frames interface {
	jsonrpc2.Stream
	ReadFrame(ctx context.Context) ([]byte, int64, error)
	WriteFrame(ctx context.Context, data []byte) (int64, error)
}

// forgiving answers a message that is no JSON-RPC with an error, where the library would end the session.
// A bad header still ends it, since the next message could not be found.
type forgiving struct{ frames }

func newStream(in io.Reader, out io.Writer) jsonrpc2.Stream {
	stream := jsonrpc2.NewStream(borrowed{in, out})
	if framed, ok := stream.(frames); ok {
		return forgiving{framed}
	}
	return stream
}

func (f forgiving) ReadFrame(ctx context.Context) ([]byte, int64, error) {
	for {
		frame, size, err := f.frames.ReadFrame(ctx)
		if err != nil {
			return nil, 0, err
		}
		if _, err := jsonrpc2.DecodeMessage(frame); err == nil {
			return frame, size, nil
		}
		code, message := jsonrpc2.ParseError, "this message is not valid JSON"
		if json.Valid(frame) {
			code, message = jsonrpc2.InvalidRequest, "this message is no request, response or notification of JSON-RPC 2.0"
		}
		if _, err := f.WriteFrame(ctx,
			fmt.Appendf(nil, `{"jsonrpc":"2.0","id":null,"error":{"code":%d,"message":%q}}`, code, message)); err != nil {
			return nil, 0, err
		}
	}
}

// borrowed joins two streams that are the caller's to close.
type borrowed struct {
	io.Reader
	io.Writer
}

func (borrowed) Close() error { return nil }
