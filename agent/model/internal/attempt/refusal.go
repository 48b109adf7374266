package attempt

import (
	"bytes"
	"cmp"
	"encoding/json"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// A refusal is an error that a service sent, as its response or inside a stream.
type refusal struct {
	status  int // 0 in a stream, unless the error implies one
	header  http.Header
	message string
	whole   string // with its codes and details, in lower case
}

func (r refusal) Error() string { return r.message }

// envelope has the places where services put an error.
type envelope struct {
	Type     string
	Code     any
	Message  any
	Detail   any
	Error    json.RawMessage
	Response struct{ Error json.RawMessage }
}

// parseRefusal reads an error in any service's form, and reports whether the body declares itself one.
func parseRefusal(body []byte) (r refusal, declared bool) {
	body = bytes.Trim(body, "[] \r\n") // Google may put it in a list
	var e envelope
	_ = json.Unmarshal(body, &e) // what is not JSON is quoted as it is
	for _, inner := range []json.RawMessage{e.Error, e.Response.Error} {
		if len(inner) > len("null") {
			r, _ = parseRefusal(inner)
			return r, true
		}
	}
	message, _ := e.Message.(string)
	detail, _ := e.Detail.(string)
	if message == "" {
		_ = json.Unmarshal(body, &message) // Ollama's is a bare string
	}
	r = refusal{message: cmp.Or(message, detail, string(body)), whole: strings.ToLower(string(body) + message)}
	switch code, _ := e.Code.(float64); {
	case code >= 400 && code < 600:
		r.status = int(code)
	case r.says("authentication_error"):
		r.status = http.StatusUnauthorized
	case r.says("permission_error"):
		r.status = http.StatusForbidden
	case r.says("invalid_request", "invalid_prompt", "invalid_parameter", "not_found_error"):
		r.status = http.StatusBadRequest
	}
	return r, e.Type == "error"
}

// refusalIn finds an error in a frame.
func refusalIn(frame []byte) (refusal, bool) {
	if !bytes.Contains(frame, []byte(`"error"`)) {
		return refusal{}, false
	}
	return parseRefusal(frame)
}

// lastRefusal finds an error that was not read as a frame: go-openai keeps
// some to itself, and a service may send one with status 200 and no stream.
func (r *response) lastRefusal() (refusal, bool) {
	for line := range bytes.Lines(r.tail) {
		if refused, ok := refusalIn(bytes.TrimPrefix(line, []byte("data:"))); ok {
			return refused, true
		}
	}
	return refusalIn(r.tail)
}

func (r refusal) says(markers ...string) bool {
	for _, marker := range markers {
		if strings.Contains(r.whole, marker) {
			return true
		}
	}
	return false
}

func (r refusal) isOfQuota() bool {
	if r.says("error-code#token-limit") { // DashScope's limit for a minute, in OpenAI's words for an empty account
		return false
	}
	return r.status == http.StatusPaymentRequired || r.says("insufficient_quota", "exceeded_current_quota", "credit balance", "arrearage", "perday")
}

func (r refusal) isOfSeal() bool {
	return r.says("invalid_encrypted_content", "encrypted content", "redacted_thinking") ||
		r.says("signature") && r.says("thinking", "thought", "reasoning")
}

// number returns the number that follows a pattern, or 0.
func (r refusal) number(pattern string) float64 {
	found := regexp.MustCompile(`(?:` + pattern + `)\s*(\d+(?:\.\d+)?)`).FindStringSubmatch(r.whole)
	if found == nil {
		return 0
	}
	if n, _ := strconv.ParseFloat(found[1], 64); n < 1<<53 { // or it would overflow a whole number
		return n
	}
	return 0
}

// window returns the size of the context, if the refusal names it.
func (r refusal) window() int {
	return int(r.number(`"n_ctx\\?":|maximum context length is|tokens >|should be \[1,|model token limit:|tokens allowed \(?|max_(?:seq_len|prompt_tokens) \(`))
}

// wait returns how long the service asks to be left alone, or 0.
func (r refusal) wait() time.Duration {
	milliseconds, _ := strconv.ParseFloat(r.header.Get("Retry-After-Ms"), 64)
	seconds, _ := strconv.ParseFloat(r.header.Get("Retry-After"), 64)
	if date, err := http.ParseTime(r.header.Get("Retry-After")); err == nil {
		seconds = time.Until(date).Seconds()
	}
	const year = 365 * 24 * 60 * 60 // keeps an absurd number from overflowing
	if seconds = cmp.Or(milliseconds/1000, seconds, r.number(`"retrydelay":\s*"`)); seconds > 0 {
		return time.Duration(min(seconds, year) * float64(time.Second)).Round(time.Millisecond)
	}
	return 0
}
