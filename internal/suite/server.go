package suite

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os/exec"
	"slices"

	"golang.org/x/text/unicode/norm"

	"terraform-provider-envai/internal/chatturn"
	"terraform-provider-envai/internal/document"
	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/tooling"
)

// CheckServer says why the suite cannot run on this server, with this team. It only reads.
// [Suite.Run] starts with the same checks.
//
// Mistakes in the suite give a [document.FaultsError]. If the error is
// [chatturn.ErrCannotDeleteChats], the caller adds its own advice on how to keep the chats.
func (s *Suite) CheckServer(ctx context.Context, client *envaiclient.Client, options Options) error {
	return s.checkServer(ctx, client, chatturn.NewRunner(client), options)
}

func (s *Suite) checkServer(ctx context.Context, client *envaiclient.Client, chats *chatturn.Runner, options Options) error {
	if err := chatturn.CheckServer(ctx, client, s.Needs(options)); err != nil {
		return err
	}
	if _, err := client.GetWorkspace(ctx, options.WorkspaceID); err != nil {
		return err
	}
	if _, err := client.GetTeam(ctx, options.TeamID); err != nil {
		return err
	}

	check := serverCheck{client: client, chats: chats, knownTools: map[string]bool{}}
	// Turns share the handlers and assertions of defaultTest, which are checked only once.
	checkedTools, checkedNames := map[*toolSet]bool{}, map[forbiddenName]bool{}
	for _, c := range s.Cases {
		for _, turn := range c.Turns {
			if !checkedTools[turn.tools] {
				checkedTools[turn.tools] = true
				if err := check.handlers(ctx, turn.tools); err != nil {
					return err
				}
			}
			if err := check.forbiddenArguments(ctx, turn.Checks); err != nil {
				return err
			}
			for _, name := range forbiddenNames(turn.Checks) {
				if !checkedNames[name] {
					checkedNames[name] = true
					if err := check.exists(ctx, name); err != nil {
						return err
					}
				}
			}
		}
	}
	return check.faults.Err()
}

// serverCheck compares a suite with the server. Its methods record the suite's faults, and return
// an error only when the server cannot be read.
type serverCheck struct {
	client *envaiclient.Client
	chats  *chatturn.Runner
	faults document.FaultsError

	// These keep what the server said, so that it is asked once.
	unregistered []string
	knownTools   map[string]bool
	agents       []envaiclient.Agent
}

func (c *serverCheck) handlers(ctx context.Context, tools *toolSet) error {
	for _, name := range slices.Sorted(maps.Keys(tools.handlers)) {
		err := tooling.ErrNotRegistered
		if !slices.Contains(c.unregistered, name) {
			if err = c.chats.CheckHandler(ctx, name, tools.handlers[name]); errors.Is(err, tooling.ErrNotRegistered) {
				c.unregistered = append(c.unregistered, name)
			}
		}
		if _, noProgram := errors.AsType[*exec.Error](err); noProgram || errors.Is(err, tooling.ErrNotRegistered) {
			c.faults = append(c.faults, tools.positions[name].fault("the handler of %q cannot be used: %v", name, err))
		} else if err != nil {
			return fmt.Errorf("cannot check the handler of %q: %w", name, err)
		}
	}
	return nil
}

// forbiddenArguments refuses an assertion that rules out arguments which the tool does not take.
func (c *serverCheck) forbiddenArguments(ctx context.Context, checks []Check) error {
	for _, check := range checks {
		tool := check.assertion.ForbidsArguments()
		if tool == "" || slices.Contains(c.unregistered, tool) {
			continue
		}
		parameters, err := c.chats.ToolParameters(ctx, tool)
		if err != nil {
			return fmt.Errorf("cannot read the tool %q: %w", tool, err)
		}
		if parameters == nil {
			c.unregistered = append(c.unregistered, tool)
		} else if err := check.assertion.CheckArguments(parameters); err != nil {
			c.faults = append(c.faults, check.Position.fault("%v, so the assertion cannot fail", err))
		}
	}
	return nil
}

// forbiddenName is a tool or a member that an assertion rules out.
type forbiddenName struct {
	name     string
	isMember bool
	at       Position
}

func forbiddenNames(checks []Check) (names []forbiddenName) {
	for _, check := range checks {
		tools, member := check.assertion.Forbidden()
		for _, tool := range tools {
			names = append(names, forbiddenName{name: tool, at: check.Position})
		}
		if member != "" {
			names = append(names, forbiddenName{name: member, isMember: true, at: check.Position})
		}
	}
	return names
}

// exists refuses a misspelt name, under which the assertion would always pass.
func (c *serverCheck) exists(ctx context.Context, forbidden forbiddenName) error {
	find, cause := c.toolExists, "no registered or built-in tool"
	if forbidden.isMember {
		find, cause = c.agentExists, "no agent of the project"
	}
	found, err := find(ctx, forbidden.name)
	if !found && err == nil {
		c.faults = append(c.faults, forbidden.at.fault("%s has the name %s, so the assertion cannot fail", cause, document.Quote(forbidden.name)))
	}
	return err
}

func (c *serverCheck) toolExists(ctx context.Context, name string) (_ bool, err error) {
	if _, asked := c.knownTools[name]; !asked {
		c.knownTools[name], err = c.chats.ToolExists(ctx, name)
	}
	return c.knownTools[name], err
}

func (c *serverCheck) agentExists(ctx context.Context, name string) (_ bool, err error) {
	if c.agents == nil {
		c.agents, err = c.client.ListAgents(ctx)
	}
	return slices.ContainsFunc(c.agents, func(agent envaiclient.Agent) bool { return norm.NFC.String(agent.Name) == norm.NFC.String(name) }), err
}
