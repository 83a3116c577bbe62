// Package mcptools offers a task.Toolbox to MCP clients.
package mcptools

import (
	"context"
	"encoding/json"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"speca/internal/task"
)

// Add registers the tools of box on server. A tool's error goes to the model,
// as a result that is marked as one.
func Add(server *mcp.Server, box task.Toolbox) {
	for _, tool := range box.Tools() {
		described := &mcp.Tool{
			Name:        tool.Name,
			Description: tool.Description,
			InputSchema: tool.Schema,
			Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true, OpenWorldHint: new(false)},
			// Claude Code otherwise shows only the start of a result above 50,000 characters.
			Meta: mcp.Meta{"anthropic/maxResultSizeChars": 500_000},
		}
		server.AddTool(described, func(_ context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			arguments := request.Params.Arguments
			if len(arguments) == 0 {
				arguments = json.RawMessage("{}")
			}
			text, err := box.Call(tool.Name, arguments)
			if err != nil {
				text = err.Error()
			}
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}, IsError: err != nil}, nil
		})
	}
}
