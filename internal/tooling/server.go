// Package tooling answers the signed requests that a turn makes for client tools.
package tooling

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"golang.org/x/sync/semaphore"

	"terraform-provider-envai/internal/atp"
	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/plaintext"
	"terraform-provider-envai/internal/rules"
)

const (
	maxRunningCommands = 4
	maxMessageLength   = 1000
)

// Config says which tools a Server answers for. The callbacks run on the Server's goroutines.
type Config struct {
	Handlers map[string]Handler
	// ClaimsDir is where started tool calls are recorded, so that no other process runs them again.
	// If it is empty, only this Server remembers them.
	ClaimsDir string
	// OnFailure is called for each tool call that is answered with an error. The turn continues.
	OnFailure func(Failure)
	// OnWithheld is called when a command starts, with the environment variables that it does not inherit.
	OnWithheld func(names []string)
	// Abort is called with an error that must end the turn.
	Abort func(error)
}

// The codes of a Failure.
const (
	NoHandler          = "tool_unavailable"
	InvalidArguments   = "invalid_arguments"
	UncheckedArguments = "unchecked_arguments"
	TimedOut           = "tool_timeout"
	CommandFailed      = "tool_failed"
)

// Failure says why a tool call was answered with an error. The agent sees Code and Message.
type Failure struct {
	CallID  string `json:"-"`
	Tool    string `json:"-"`
	Code    string `json:"code"`
	Message string `json:"message"`
	Stderr  string `json:"-"`
}

// Server answers the tool requests of one turn. Its methods are not safe for concurrent use.
type Server struct {
	config       Config
	registry     *Registry
	tools        map[string]*tool
	disk         *callClaims
	stopByCallID map[string]context.CancelFunc // has an entry for every call that was seen
	slots        *semaphore.Weighted
	working      sync.WaitGroup
}

// NewServer checks all that can be checked before a turn is paid for: that each tool is
// registered, that its program exists, and that claims can be written.
func (r *Registry) NewServer(ctx context.Context, config Config) (*Server, error) {
	s := &Server{
		config:       config,
		registry:     r,
		tools:        map[string]*tool{},
		stopByCallID: map[string]context.CancelFunc{},
		slots:        semaphore.NewWeighted(maxRunningCommands),
	}
	var err error
	for _, name := range slices.Sorted(maps.Keys(config.Handlers)) {
		if s.tools[name], err = r.load(ctx, name, config.Handlers[name]); err != nil {
			return nil, fmt.Errorf("tool %q: %w", name, err)
		}
	}
	if config.ClaimsDir != "" {
		if s.disk, err = openCallClaims(config.ClaimsDir); err != nil {
			return nil, fmt.Errorf("cannot keep claims in %s: %w", config.ClaimsDir, err)
		}
	}
	return s, nil
}

type call struct {
	chatID, id, toolName string
	arguments            []byte
}

// Serve verifies a request and starts to answer it, unless it has done so before. An error
// means that the request cannot be trusted: nothing ran and nothing was answered.
func (s *Server) Serve(ctx context.Context, chatID string, request *atp.ToolRequest) error {
	arguments, err := s.registry.verifier.verify(ctx, request)
	if err != nil {
		return fmt.Errorf("refused the request for tool %.80q: %w", request.ToolName, err)
	}
	if s.stopByCallID[request.CallID] != nil {
		return nil
	}
	work, stop := context.WithCancel(ctx)
	s.stopByCallID[request.CallID] = stop
	s.working.Go(func() {
		defer stop()
		c := call{chatID, request.CallID, request.ToolName, arguments}
		if err := s.handle(ctx, work, c); err != nil && work.Err() == nil {
			s.config.Abort(fmt.Errorf("cannot answer for tool %.80q: %w", c.toolName, err))
		}
	})
	return nil
}

// Resolved stops any work on a call for which the server already has a result.
func (s *Server) Resolved(callID string) {
	if stop := s.stopByCallID[callID]; stop != nil {
		stop()
	} else {
		s.stopByCallID[callID] = func() {}
	}
}

// Wait returns when every command has exited. Cancel the context given to Serve first.
func (s *Server) Wait() { s.working.Wait() }

// handle runs a call under work, and sends the answer under ctx. The result event cancels work, and
// it can arrive before the reply to the answer does.
func (s *Server) handle(ctx, work context.Context, c call) error {
	t := s.tools[c.toolName]
	if t == nil {
		return s.refuse(ctx, c, Failure{Code: NoHandler, Message: "this client does not serve the tool"})
	}
	late := fmt.Errorf("it did not finish within %s", t.timeLimit)
	limited, cancel := context.WithTimeoutCause(work, t.timeLimit, late)
	defer cancel()

	switch err := checkArguments(limited, t.schema, c.arguments); {
	case err == nil:
	case !errors.Is(err, rules.ErrUnchecked):
		message := "the arguments do not fit its parameters: " + plaintext.Line(err.Error(), maxMessageLength)
		return s.refuse(ctx, c, Failure{Code: InvalidArguments, Message: message})
	case work.Err() != nil:
		return nil
	default:
		message := "nothing was run, because the arguments " + plaintext.Line(err.Error(), maxMessageLength)
		return s.refuse(ctx, c, Failure{Code: UncheckedArguments, Message: message})
	}
	if len(t.Command) == 0 {
		return s.answer(ctx, c, t.Output, false)
	}

	output, stderr, release, err := s.runOnce(limited, t, c)
	defer release()
	if err == nil {
		err = CheckOutput(output)
	}
	switch {
	case work.Err() != nil:
		return nil
	case err == nil:
		return s.answer(ctx, c, output, false)
	case limited.Err() != nil:
		return s.refuse(ctx, c, Failure{Code: TimedOut, Message: late.Error(), Stderr: stderr})
	case errors.Is(err, errClaimNotRecorded):
		return err
	}
	return s.refuse(ctx, c, Failure{Code: CommandFailed, Message: err.Error(), Stderr: stderr})
}

// runOnce claims a call only when it can start it. If this process is killed, another can still run
// the calls that were queued.
func (s *Server) runOnce(ctx context.Context, t *tool, c call) (output, stderr string, release func(), err error) {
	release = func() {}
	if err := s.slots.Acquire(ctx, 1); err != nil {
		return "", "", release, err
	}
	defer s.slots.Release(1)
	if s.disk != nil {
		if release, err = s.disk.claim(ctx, c.chatID, c.id); err != nil {
			return "", "", release, err
		}
	}
	inherited, withheld := splitEnvironment(s.registry.client.Redact)
	withheld = slices.DeleteFunc(withheld, func(name string) bool {
		_, replaced := t.Env[name]
		return replaced
	})
	if len(withheld) > 0 {
		s.config.OnWithheld(withheld)
	}
	output, stderr, err = t.run(ctx, inherited, c.id, c.arguments)
	return output, stderr, release, err
}

func (s *Server) refuse(ctx context.Context, c call, failure Failure) error {
	failure.CallID, failure.Tool = c.id, c.toolName
	s.config.OnFailure(failure)
	output, err := json.Marshal(failure)
	if err != nil {
		return err
	}
	return s.answer(ctx, c, string(output), true)
}

func (s *Server) answer(ctx context.Context, c call, output string, isError bool) error {
	err := s.registry.client.SubmitToolOutput(ctx, c.chatID, envaiclient.ToolOutput{CallID: c.id, Output: output, IsError: isError})
	// The call already has a result, its turn is over, or the event stream will show what happened.
	if envaiclient.IsConflict(err) || envaiclient.IsNotFound(err) || envaiclient.IsOutcomeUnknown(err) {
		return nil
	}
	return err
}
