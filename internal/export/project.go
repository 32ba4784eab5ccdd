// Package export turns the objects of a project into a root module that a
// maintainer would keep. It only reads from the server, and needs no CLI.
package export

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/inventory"
)

// Project holds the objects to export.
type Project struct {
	Tools      []envaiclient.Tool
	Agents     []envaiclient.Agent
	Teams      []envaiclient.Team
	Skills     []envaiclient.Skill
	Workspaces []Workspace
	// LeftOut has a sentence for each thing that the export does not hold.
	LeftOut []string

	objects *inventory.Inventory
}

// Read returns the project's tools, agents, teams and skills, with one request for each kind.
func Read(ctx context.Context, client *envaiclient.Client) (*Project, error) {
	project := Project{objects: inventory.New(client)}
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() (err error) { project.Tools, err = client.ListTools(ctx); return err })
	group.Go(func() (err error) { project.Agents, err = client.ListAgents(ctx); return err })
	group.Go(func() (err error) { project.Teams, err = project.objects.Teams.All(ctx); return err })
	group.Go(func() (err error) {
		if project.Skills, err = client.ListSkills(ctx); envaiclient.IsUnsupported(err) {
			return nil
		}
		return err
	})
	return &project, group.Wait()
}

// NarrowToTeam keeps only the team with this name or id, its agents and their tools.
func (p *Project) NarrowToTeam(ctx context.Context, nameOrID string) error {
	team, err := p.objects.FindTeam(ctx, nameOrID)
	if err != nil {
		return err
	}
	agentIDs, toolNames := map[string]bool{team.OrchestratorID: true}, map[string]bool{}
	for _, member := range team.Members {
		agentIDs[member.AgentID] = true
	}

	all := p.Summary()
	p.Teams, p.Skills = []envaiclient.Team{team}, nil
	p.Agents = slices.DeleteFunc(p.Agents, func(agent envaiclient.Agent) bool { return !agentIDs[agent.ID] })
	for _, agent := range p.Agents {
		for _, name := range agent.ExternalToolsEnabled {
			toolNames[name] = true
		}
	}
	p.Tools = slices.DeleteFunc(p.Tools, func(tool envaiclient.Tool) bool { return !toolNames[tool.Name] })
	if p.Summary() != all {
		p.LeftOut = append(p.LeftOut, fmt.Sprintf("Skills, and whatever the team %q does not use. The whole project has %s.", team.Name, all))
	}
	return nil
}

// Summary counts the objects, as in "2 tools, 1 agent".
func (p *Project) Summary() string {
	files := 0
	for _, workspace := range p.Workspaces {
		files += len(workspace.Files)
	}
	var parts []string
	add := func(count int, noun string) {
		if count == 1 {
			parts = append(parts, "1 "+noun)
		} else if count > 1 {
			parts = append(parts, fmt.Sprintf("%d %ss", count, noun))
		}
	}
	add(len(p.Tools), "tool")
	add(len(p.Agents), "agent")
	add(len(p.Teams), "team")
	add(len(p.Skills), "skill")
	add(len(p.Workspaces), "workspace")
	add(files, "file")
	if len(parts) == 0 {
		return "no objects"
	}
	return strings.Join(parts, ", ")
}
