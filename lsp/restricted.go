package lsp

import (
	"jarvis/agent"
	"jarvis/agent/guard"
)

// mayChange keeps a restricted client in deny mode from doing by hand what its turns may not: changing files, or running commands.
func (s *session) mayChange() error {
	if !s.greeting().Restricted {
		return nil
	}
	settings, err := s.checkSettings()
	if err == nil && settings.Mode == guard.Deny {
		return agent.Forbidden.Errorf("the server's approval mode is deny, so its clients change no file and run no command; its owner sets [approval].mode")
	}
	return err
}
