package server

import (
	"context"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
)

// commandApplyEdit stands for a code action in an editor that knows only commands. Its one argument is a workspace edit.
const commandApplyEdit = name + ".applyEdit"

// offerActions declares code actions in the form that the editor knows. One that knows neither form could not apply a fix.
func (s *server) offerActions(client protocol.ClientCapabilities, offered *protocol.ServerCapabilities) {
	literals := orZero(orZero(client.TextDocument).CodeAction).CodeActionLiteralSupport
	switch {
	case literals.CodeActionKind.ValueSet != nil:
		offered.CodeActionProvider = &protocol.CodeActionOptions{
			CodeActionKinds: []protocol.CodeActionKind{protocol.CodeActionKindQuickFix, protocol.CodeActionKindRefactorRewrite, fixAll},
		}
	case orZero(orZero(client.Workspace).ApplyEdit):
		s.questions[protocol.MethodTextDocumentCodeAction] = askingAtLength(s.actionsAsCommands)
		s.questions[protocol.MethodWorkspaceExecuteCommand] = s.executeCommand
		offered.CodeActionProvider = protocol.Boolean(true)
		offered.ExecuteCommandProvider = protocol.ExecuteCommandOptions{Commands: []string{commandApplyEdit}}
	}
}

func (s *server) actionsAsCommands(ctx context.Context, f findings, params *protocol.CodeActionParams) ([]protocol.Command, error) {
	actions, err := s.codeActions(ctx, f, params)
	if err != nil {
		return nil, err
	}
	commands := []protocol.Command{}
	for _, action := range actions {
		if edit, err := protocol.Marshal(action.Edit); err == nil && action.Edit != nil {
			commands = append(commands, protocol.Command{Title: action.Title, Command: commandApplyEdit, Arguments: []protocol.LSPAny{edit}})
		}
	}
	return commands, nil
}

func (s *server) executeCommand(ctx context.Context, _ *round, raw []byte) (any, error) {
	params, err := decode[protocol.ExecuteCommandParams](raw)
	if err != nil {
		return nil, err
	}
	if params.Command != commandApplyEdit || len(params.Arguments) != 1 {
		return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "the only command is %s, with one workspace edit", commandApplyEdit)
	}
	edit, err := decode[protocol.WorkspaceEdit](params.Arguments[0])
	if err == nil {
		// The editor itself tells the user if the text has changed meanwhile.
		_, err = s.client.ApplyEdit(ctx, &protocol.ApplyWorkspaceEditParams{Edit: *edit})
	}
	return nil, err
}
