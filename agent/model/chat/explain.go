package chat

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	openai "github.com/sashabaranov/go-openai"

	"jarvis/index/text"
)

// explain turns a failure into its cause and its remedy.
func (p Provider) explain(err error) error {
	service := p.BaseURL
	if address, err := url.Parse(service); err == nil {
		service = address.Redacted()
	}
	var status int
	var said string
	if refusal, ok := errors.AsType[*openai.APIError](err); ok {
		status, said = refusal.HTTPStatusCode, refusal.Message
	} else if failure, ok := errors.AsType[*openai.RequestError](err); ok {
		status, said = failure.HTTPStatusCode, string(failure.Body)
	} else if unreachable, ok := errors.AsType[*url.Error](err); ok {
		return fmt.Errorf("cannot reach the model at %s (%w); check that it is running, and that OPENAI_BASE_URL is right", service, unreachable.Err)
	} else {
		return fmt.Errorf("the reply from %s broke off (%w), so nothing in it was run; try again", service, err)
	}

	if p.Key != "" {
		said = strings.ReplaceAll(said, p.Key, "[key]")
	}
	said = text.Abridge(strings.Join(strings.Fields(said), " "), 500)
	cause, remedy := "refused the request", "check the model's name and the service's own logs"
	switch {
	case (status == http.StatusUnauthorized || status == http.StatusForbidden) && p.Key == "":
		cause, remedy = "needs a key", "set OPENAI_API_KEY"
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		cause, remedy = "refused the key", "check OPENAI_API_KEY"
	case status == http.StatusNotFound:
		cause, remedy = "has no such model or address", fmt.Sprintf("check JARVIS_MODEL (now %q), and that OPENAI_BASE_URL ends as the service documents, usually in /v1", p.Model)
	case status == http.StatusTooManyRequests || status == http.StatusPaymentRequired:
		cause, remedy = "is limiting this account", "wait and try again, or check the account's quota"
	case status == 0:
		return fmt.Errorf("%s failed in mid-reply (%s); try again", service, said)
	case status >= http.StatusInternalServerError:
		cause, remedy = "failed", "try again shortly"
	}
	return fmt.Errorf("%s %s (%d: %s); %s", service, cause, status, said, remedy)
}
