package server

import "go.lsp.dev/protocol"

func (s *server) offerFormatting(*protocol.ServerCapabilities) {}
