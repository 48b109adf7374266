package attempt

import (
	"bufio"
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"jarvis/agent/model"
	"jarvis/index/text"
)

const filterRemedy = "reword the request"

// explain says why an attempt has no reply. A nil error means that the stream just stopped.
func (a *Attempt) explain(err error) *model.Fault {
	refused, isRefusal := errors.AsType[refusal](err)
	if !isRefusal {
		refused, isRefusal = a.response.lastRefusal()
	}
	if !isRefusal {
		return cmp.Or(a.ending, a.explainBreak(err))
	}
	kind, cause, remedy := a.judge(refused)
	if a.ending != nil { // the error only follows from how the reply ended
		kind, remedy = a.ending.Kind, a.ending.Remedy
	}
	said := a.quote(refused.message)
	if refused.status != 0 {
		said = strings.TrimSuffix(fmt.Sprintf("%d: %s", refused.status, said), ": ")
	}
	fault := a.fault(kind, cause+" ("+said+")", remedy)
	switch retry := refused.header.Get("X-Should-Retry"); {
	case kind == model.Overflow:
		fault.Window = refused.window()
	case retry == "true" || kind == model.Passing && retry != "false":
		fault.Kind, fault.Wait = model.Passing, refused.wait()
	case kind == model.Passing:
		fault.Kind = model.Permanent
	}
	fault.Unauthorised, fault.StaleSeal = refused.status == http.StatusUnauthorized, refused.isOfSeal()
	return fault
}

// judge goes by a refusal's words before its status, which services use loosely.
func (a *Attempt) judge(r refusal) (kind model.FaultKind, cause, remedy string) {
	switch e := a.endpoint; {
	case r.status == http.StatusRequestEntityTooLarge || r.says("context_length_exceeded", "exceeds the context", "exceeds the available context",
		"maximum context length",
		"range of input length", "exceeded model token limit", "exceed_context_size_error",
		"prompt is too long", "exceed context limit", "less than max_seq_len", "exceeded max_seq_len", "exceeded max_prompt_tokens") ||
		r.says("input token count") && r.says("exceeds the maximum"):
		return model.Overflow, "finds the request too long", a.overflowRemedy()
	case r.says("usage_limit_reached", "usage_not_included"):
		remedy = "choose another provider, or change the plan"
		if resets := r.number(`"resets_at":`); resets > 0 {
			remedy = "wait until " + time.Unix(int64(resets), 0).Format("2 Jan 15:04 MST") + ", " + remedy
		}
		return model.Permanent, "allows this plan no more use", remedy
	case r.isOfQuota():
		return model.Permanent, "says that the account's quota is used up", "check its billing and limits, or choose another provider"
	case r.says("content_filter", "content_policy", "data_inspection_failed") || r.status == http.StatusForbidden && r.says("moderation", "flagged"):
		return model.Permanent, "stopped the request with its content filter", filterRemedy
	case r.says("--jinja"):
		return model.Permanent, "cannot call tools", "start llama-server with --jinja"
	case r.says("--enable-auto-tool-choice"):
		return model.Permanent, "cannot call tools", "start vLLM with --enable-auto-tool-choice and --tool-call-parser"
	case r.says("does not support tools", "support tool use"):
		return model.Permanent, "cannot call tools with this model", "set JARVIS_MODEL to one that can"
	case r.says("image input is not supported", "support image input"):
		return model.Permanent, "takes no images with this model", "set JARVIS_MODEL to one that does, or start a new conversation"
	case r.status == http.StatusBadRequest && r.says("/v1/responses"):
		return model.Permanent, "refused the request", a.responsesRemedy()
	case r.says("model_not_found", "try pulling") || r.status == http.StatusNotFound:
		return model.Permanent, "has no such model or address", fmt.Sprintf("check JARVIS_MODEL (now %q), and that %s ends as the service documents", e.Model, e.URLVariable)
	case e.Key == "" && (r.status == http.StatusUnauthorized || r.status == http.StatusForbidden):
		return model.Permanent, "needs a key", e.KeyRemedy
	case r.status == http.StatusUnauthorized || r.says("api_key_invalid"):
		return model.Permanent, "refused the key", e.KeyRemedy
	case r.status == http.StatusForbidden:
		return model.Permanent, "forbids the request", "see that the account may use this model from here, or " + e.KeyRemedy
	case r.status == http.StatusTooManyRequests:
		return model.Passing, "is limiting this account", "wait and try again"
	case r.status == 0:
		return model.Passing, "failed in mid-reply", "try again"
	case r.status == http.StatusRequestTimeout || r.status == http.StatusConflict || r.status >= http.StatusInternalServerError:
		return model.Passing, "failed", "try again shortly"
	case r.status < http.StatusBadRequest:
		return model.Permanent, "redirects to " + a.quote(r.header.Get("Location")) + ", where the key is not sent", "if you trust that address, put it in " + e.URLVariable
	}
	return model.Permanent, "refused the request", "check the model's name and provider.reasoning_effort, and the service's own logs"
}

// explainBreak explains a failure about which the service said nothing.
func (a *Attempt) explainBreak(err error) *model.Fault {
	checkAddress := "check that it is running, and that " + a.endpoint.URLVariable + " is right"
	unreachable, isUnreachable := errors.AsType[*url.Error](err)
	_, isUntrusted := errors.AsType[*tls.CertificateVerificationError](err)
	switch {
	case errors.Is(err, errSilent):
		return a.fault(model.Passing, fmt.Sprint("sent nothing for ", a.endpoint.Silence), "try again, or raise provider.silence_ms for a slow model")
	case errors.Is(err, errTooLong) || errors.Is(err, bufio.ErrTooLong):
		return a.fault(model.Permanent, "sent more than any reply can hold", checkAddress)
	case isUntrusted || errors.Is(err, http.ErrSchemeMismatch):
		return a.fault(model.Permanent, "offers no secure connection ("+a.quote(unreachable.Err.Error())+")",
			"check "+a.endpoint.URLVariable+", or add the service's certificate to the system's")
	case isUnreachable:
		return a.fault(model.Passing, "cannot be reached ("+a.quote(unreachable.Err.Error())+")", checkAddress)
	case a.response.Response == nil: // go-openai knows what some models refuse, and does not ask
		return a.fault(model.Permanent, "cannot be sent the request ("+a.quote(fmt.Sprint(err))+")", a.responsesRemedy())
	case a.response.isNoStream():
		return a.fault(model.Permanent, "did not answer with a stream ("+a.quote(string(a.response.tail))+")", checkAddress)
	}
	return a.fault(model.Passing, "sent a reply that ended before it was complete, so nothing in it was run", "try again")
}

func (r *response) isNoStream() bool {
	kind := r.Header.Get("Content-Type")
	return r.frames == 0 && (strings.HasPrefix(kind, "text/html") || strings.HasPrefix(kind, "application/json"))
}

// fault says what the service did.
func (a *Attempt) fault(kind model.FaultKind, did, remedy string) *model.Fault {
	service := a.endpoint.Provider
	if address, err := url.Parse(a.endpoint.BaseURL); err == nil {
		service = address.Host // the rest may hold a password
	}
	return &model.Fault{Kind: kind, Cause: service + " " + did, Remedy: remedy}
}

// quote makes a service's words fit for one line of an error.
func (a *Attempt) quote(said string) string {
	const shortestKey, longest = 4, 500 // hiding a shorter placeholder would garble the words
	if len(a.endpoint.Key) >= shortestKey {
		said = strings.ReplaceAll(said, a.endpoint.Key, "[key]")
	}
	return text.Abridge(strings.Join(strings.Fields(said), " "), longest)
}

func (a *Attempt) setting(name string) string { return "provider." + a.endpoint.Provider + "." + name }

func (a *Attempt) overflowRemedy() string {
	return "start a new conversation, or set " + a.setting("context_tokens") + " to the model's window"
}

func (a *Attempt) responsesRemedy() string {
	remedy := "choose the provider openai-responses"
	if a.endpoint.Provider == "azure" {
		remedy = "set " + a.setting("api") + ` to "responses"`
	}
	return remedy + ", since this model needs the Responses API"
}
