package claudecli

import (
	"crypto/rand"
	"crypto/subtle"
	"fmt"
	"net"
	"net/http"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"speca/internal/mcptools"
	"speca/internal/runtime/loop"
)

const serverName = "speca"

// serveTools serves the turn's tools on loopback, to whoever has the token in the returned MCP configuration.
func serveTools(turn *loop.Turn) (config []byte, stop func(), err error) {
	if !turn.MayCallTools() {
		return []byte(`{"mcpServers":{}}`), func() {}, nil
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, nil, err
	}
	tools := mcp.NewServer(&mcp.Implementation{Name: serverName}, nil)
	mcptools.Add(tools, turn.Toolbox)
	handler := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return tools },
		&mcp.StreamableHTTPOptions{Stateless: true, JSONResponse: true})
	credential := "Bearer " + rand.Text()
	server := &http.Server{ReadHeaderTimeout: time.Minute, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if subtle.ConstantTimeCompare([]byte(r.Header.Get("Authorization")), []byte(credential)) != 1 {
			http.Error(w, "wrong token", http.StatusUnauthorized)
			return
		}
		handler.ServeHTTP(w, r)
	})}
	go func() { _ = server.Serve(listener) }() // the program reports a server that it cannot reach
	config = fmt.Appendf(nil, `{"mcpServers":{%q:{"type":"http","url":"http://%s/","headers":{"Authorization":%q}}}}`,
		serverName, listener.Addr(), credential)
	return config, func() { server.Close() }, nil
}
