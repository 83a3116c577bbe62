// Package anthropic speaks Anthropic's Messages API.
//
// The official SDK authenticates, versions and sends each request. Bodies use
// the small types here: the SDK's own hold a schema as a map, which loses the
// order of its fields, and scan a large request again at each level of nesting.
package anthropic

import (
	"context"
	"errors"
	"net/http"

	sdk "github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"

	"speca/internal/runtime/loop"
	"speca/internal/runtime/wire"
)

// Provider implements loop.Provider.
type Provider struct{ client sdk.Client }

// New returns a provider that takes nothing from the environment.
func New(endpoint wire.Endpoint) *Provider {
	return &Provider{sdk.Client{Options: []option.RequestOption{
		option.WithBaseURL(endpoint.URL),
		option.WithAPIKey(endpoint.Key),
		option.WithHTTPClient(endpoint.Client),
		option.WithMaxRetries(0),
	}}}
}

// Turn implements loop.Provider.
func (p *Provider) Turn(ctx context.Context, turn *loop.Turn) (loop.Reply, error) {
	encoded, err := wire.Encode(newRequest(turn))
	if err != nil {
		return loop.Reply{}, err
	}
	var response *http.Response
	if err := p.client.Post(ctx, "v1/messages", encoded, &response); err != nil {
		if failure, ok := errors.AsType[*sdk.Error](err); ok {
			return loop.Reply{}, wire.Classify(failure.StatusCode, failure.Response.Header, []byte(failure.RawJSON()))
		}
		return loop.Reply{}, wire.TransportFault(err)
	}
	body, err := wire.Body(response)
	if err != nil {
		return loop.Reply{}, err
	}
	defer body.Close()
	return readReply(body, turn.Begun)
}
