// Package connect turns a user's choice of runtime, model and price into a task.Runtime.
// Addresses and keys come only from the environment and the user's own configuration.
package connect

import (
	"slices"
	"strings"

	"speca/internal/runtime/anthropic"
	"speca/internal/runtime/loop"
	"speca/internal/runtime/ollama"
	"speca/internal/runtime/openai"
	"speca/internal/runtime/wire"
)

// Service is a runtime that calls a model.
type Service struct {
	Name, Alias, About string
	// Prefix names its variables: PREFIX_API_KEY, PREFIX_BASE_URL and PREFIX_MODEL.
	Prefix string
	URL    string
	// Model is the default, and Cheap the default for phase 02c.
	Model, Cheap string
	// Program is set for a service that is a program on this machine, and provider for any other.
	Program  string
	provider func(wire.Endpoint) loop.Provider
	keyless  keyless
}

// keyless says where a service may be used without a key.
type keyless int

const (
	nowhere keyless = iota
	locally
	selfHosted // locally, or at any address but the default
)

// Services lists the runtimes that call a model.
func Services() []Service {
	chat := func(e wire.Endpoint) loop.Provider { return &openai.Chat{Endpoint: e} }
	return []Service{
		{Name: "anthropic", About: "Anthropic's API", Prefix: "ANTHROPIC", URL: "https://api.anthropic.com",
			Model: "claude-sonnet-5-6", Cheap: "claude-haiku-5-5",
			provider: func(e wire.Endpoint) loop.Provider { return anthropic.New(e) }},
		{Name: "claude", About: "Claude Code, with its own login", Prefix: "ANTHROPIC", Program: "claude",
			Model: "claude-sonnet-5-6", Cheap: "claude-haiku-5-5"},
		{Name: "openai", Alias: "codex", About: "OpenAI's Responses API", Prefix: "OPENAI", URL: "https://api.openai.com/v1",
			Model: "gpt-6.2-sol", Cheap: "gpt-6-luna", keyless: locally,
			provider: func(e wire.Endpoint) loop.Provider { return &openai.Responses{Endpoint: e} }},
		{Name: "gemini", About: "Google's Gemini API", Prefix: "GEMINI", URL: "https://generativelanguage.googleapis.com/v1beta/openai",
			provider: chat},
		{Name: "api", About: "Chat Completions: OpenRouter, vLLM, llama.cpp", Prefix: "API_RUNNER", URL: "https://openrouter.ai/api/v1",
			keyless: selfHosted, provider: chat},
		{Name: "ollama", About: "an Ollama server", Prefix: "OLLAMA", URL: "http://127.0.0.1:11434",
			keyless: selfHosted, provider: func(e wire.Endpoint) loop.Provider { return ollama.Provider{Endpoint: e} }},
	}
}

// fullName spells out the short names of Anthropic's models.
func (s Service) fullName(model string) string {
	full, short := map[string]string{"opus": "claude-opus-5-6", "sonnet": "claude-sonnet-5-6", "haiku": "claude-haiku-5-5"}[strings.ToLower(model)]
	if short && s.Prefix == "ANTHROPIC" {
		return full
	}
	return model
}

// Find looks up a service by its name or alias, in any case.
func Find(name string) (Service, bool) {
	name = strings.ToLower(name)
	services := Services()
	i := slices.IndexFunc(services, func(s Service) bool { return name != "" && (name == s.Name || name == s.Alias) })
	if i < 0 {
		return Service{}, false
	}
	return services[i], true
}
