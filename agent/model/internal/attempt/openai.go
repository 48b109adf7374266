package attempt

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"math"
	"net/http"

	openai "github.com/sashabaranov/go-openai"
)

// Amendments are what go-openai cannot say in a request.
type Amendments struct {
	Address string         // in place of the library's
	Fields  map[string]any // beside the body's own, or in their place
}

// OpenAI returns a client whose request is this attempt's.
func (a *Attempt) OpenAI(config openai.ClientConfig, amendments Amendments) *openai.Client {
	config.BaseURL = a.endpoint.BaseURL
	config.EmptyMessagesLimit = math.MaxUint // the default ends a stream after 151 keep-alive comments
	config.HTTPClient = amender{a, amendments}
	return openai.NewClientWithConfig(config)
}

type amender struct {
	attempt *Attempt
	Amendments
}

func (m amender) Do(request *http.Request) (*http.Response, error) {
	var own map[string]json.RawMessage
	if err := json.NewDecoder(request.Body).Decode(&own); err != nil {
		return nil, err
	}
	body := map[string]any{}
	for name, value := range own {
		body[name] = value
	}
	maps.Copy(body, m.Fields)
	maps.Copy(m.attempt.Header, request.Header)
	stream, err := m.attempt.Post(request.Context(), cmp.Or(m.Address, request.URL.String()), body)
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(stream)}, err
}

// Received reads one of go-openai's streams by its RecvRaw, since Recv drops reasoning and signatures.
func Received(next func() ([]byte, error)) Frames {
	return func(yield func([]byte, error) bool) {
		for {
			data, err := next()
			if errors.Is(err, io.EOF) {
				return
			} else if data == nil && err == nil { // an error frame that the library could not read
				err = io.ErrUnexpectedEOF
			}
			if !yield(data, err) {
				return
			}
		}
	}
}
