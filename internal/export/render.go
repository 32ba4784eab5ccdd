package export

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"

	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/hclgen"
	"terraform-provider-envai/internal/rules"
)

// ImportsFile is the only file that holds ids.
const ImportsFile = "imports.tf"

// Existing describes a module that the objects are added to. The zero value is an empty one.
type Existing struct {
	// AgentIDs and ToolNames map an agent's id or a tool's name to the expression
	// that refers to it, for the objects that the module already manages.
	AgentIDs, ToolNames map[string]hclgen.Expression
	// IsTaken reports whether the module already has a resource address, such as
	// envai_agent.writer, or a file, such as prompts/writer.md. It may be nil.
	IsTaken func(addressOrFile string) bool
}

// Module is a rendered project.
type Module struct {
	// Files maps a path with slashes to its text.
	Files map[string]string
	// Addresses maps the id of each object to its resource address.
	Addresses map[string]string
}

type renderer struct {
	Existing
	module  Module
	blocks  map[string][]string // by file
	teams   []any               // addresses
	failure error
}

// Render writes a resource block and an import block for each object. The same objects always give the same bytes.
func Render(project *Project, existing Existing) (Module, error) {
	r := &renderer{Existing: existing, module: Module{Files: map[string]string{}, Addresses: map[string]string{}}, blocks: map[string][]string{}}
	r.AgentIDs, r.ToolNames = map[string]hclgen.Expression{}, map[string]hclgen.Expression{}
	maps.Copy(r.AgentIDs, existing.AgentIDs)
	maps.Copy(r.ToolNames, existing.ToolNames)

	// Each kind comes after those that it refers to.
	renderAll(r, "tool", "schemas/%s.json", project.Tools, func(t envaiclient.Tool) namedObject { return namedObject{t.ID, t.Name} }, r.tool)
	renderAll(r, "agent", "prompts/%s.md", project.Agents, func(a envaiclient.Agent) namedObject { return namedObject{a.ID, a.Name} }, r.agent)
	renderAll(r, "team", "", project.Teams, func(t envaiclient.Team) namedObject { return namedObject{t.ID, t.Name} }, r.team)
	renderAll(r, "skill", "skills/%s.md", project.Skills, func(s envaiclient.Skill) namedObject { return namedObject{s.ID, s.Name} }, r.skill)
	renderAll(r, "workspace", "workspaces/%s", project.Workspaces, func(w Workspace) namedObject { return namedObject{w.ID, w.Name} }, r.workspace)

	for file, blocks := range r.blocks {
		r.module.Files[file] = string(hclwrite.Format([]byte(strings.Join(blocks, "\n"))))
	}
	return r.module, r.failure
}

// A place is where one object goes in the module.
type place struct {
	typeName, label string
	// blockFile gets the resource block, and textFile the object's long text.
	blockFile, textFile string
}

func (p place) address() string { return p.typeName + "." + p.label }

// renderAll renders the objects of one kind, in the order of their labels.
func renderAll[T any](r *renderer, noun, textFile string, objects []T, identify func(T) namedObject, render func(T, place) error) {
	placeOf := func(label string) place {
		return place{"envai_" + noun, label, noun + "s.tf", strings.Replace(textFile, "%s", label, 1)}
	}
	names, byID := make([]namedObject, len(objects)), map[string]T{}
	for i, object := range objects {
		names[i] = identify(object)
		byID[names[i].id] = object
	}
	labels := assignLabels(noun, names, func(label string) bool {
		return r.IsTaken != nil && (r.IsTaken(placeOf(label).address()) || textFile != "" && r.IsTaken(placeOf(label).textFile))
	})

	slices.SortFunc(names, func(a, b namedObject) int { return strings.Compare(labels[a.id], labels[b.id]) })
	for _, object := range names {
		at := placeOf(labels[object.id])
		r.module.Addresses[object.id] = at.address()
		if err := render(byID[object.id], at); err != nil {
			r.failure = errors.Join(r.failure, fmt.Errorf("cannot export the %s %q: %w", noun, object.name, err))
		}
	}
}

func (r *renderer) add(at place, b *block, importID string) {
	r.blocks[at.blockFile] = append(r.blocks[at.blockFile], fmt.Sprintf("resource %q \"%s\" {\n%s}\n", at.typeName, at.label, &b.body))
	r.blocks[ImportsFile] = append(r.blocks[ImportsFile], fmt.Sprintf("import {\n  to = %s\n  id = %s\n}\n", at.address(), hclgen.String(importID)))
}

// textFile saves an object's long text, and returns the expression that reads it.
func (r *renderer) textFile(at place, text string) hclgen.Expression {
	r.module.Files[at.textFile] = text
	return "file(" + modulePath(at.textFile) + ")"
}

func (r *renderer) tool(tool envaiclient.Tool, at place) error {
	var schema bytes.Buffer
	err := json.Indent(&schema, rules.RestoreToolSchema(tool.Parameters), "", hclgen.Indent)

	var b block
	b.set("name", tool.Name)
	b.setText("description", tool.Description)
	b.set("parameters", r.textFile(at, schema.String()+"\n"))
	if tool.TimeoutSeconds != rules.DefaultToolTimeout {
		b.set("timeout_seconds", tool.TimeoutSeconds)
	}
	b.createBeforeDestroy()
	r.add(at, &b, tool.Name)
	r.ToolNames[tool.Name] = hclgen.Expression(at.address() + ".name")
	return err
}

func (r *renderer) agent(agent envaiclient.Agent, at place) error {
	var b block
	b.setText("name", agent.Name)
	b.set("mode", agent.Mode)
	b.setText("description", agent.Description)
	b.setText("model", agent.Model)
	b.set("system_prompt", r.textFile(at, rules.CleanText(agent.SystemPrompt)+"\n"))
	b.setList("tools_enabled", toolList(agent.ToolsEnabled, nil))
	b.setList("external_tools_enabled", toolList(agent.ExternalToolsEnabled, r.ToolNames))
	b.setFlag("can_write_knowledge", agent.CanWriteKnowledge)
	b.setFlag("can_write_skills", agent.CanWriteSkills)
	err := errors.Join(b.setJSON("permissions", agent.Permissions), b.setJSON("config", agent.Config))
	b.createBeforeDestroy()
	r.add(at, &b, agent.ID)
	r.AgentIDs[agent.ID] = hclgen.Expression(at.address() + ".id")
	return err
}

// toolList sorts the names, since the server keeps no order. A name with no tool behind it stays text.
func toolList(names []string, references map[string]hclgen.Expression) []any {
	var list []any
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		list = append(list, cmp.Or(references[name], hclgen.Expression(hclgen.String(name))))
	}
	return list
}

func (r *renderer) team(team envaiclient.Team, at place) (err error) {
	reference := func(agentID string) hclgen.Expression {
		if r.AgentIDs[agentID] == "" {
			err = fmt.Errorf("its agent %s was not found; if the project has just changed, run again", agentID)
		}
		return r.AgentIDs[agentID]
	}
	var b block
	b.setText("name", team.Name)
	b.setText("description", team.Description)
	b.set("orchestrator_id", reference(team.OrchestratorID))
	var members []any
	for _, member := range team.Members {
		fields := map[string]any{"agent_id": reference(member.AgentID)}
		if role := rules.CleanText(member.Role); role != "" {
			fields["role"] = role
		}
		members = append(members, fields)
	}
	b.setList("members", members)
	r.add(at, &b, team.ID)
	r.teams = append(r.teams, hclgen.Expression(at.address()))
	return err
}

func (r *renderer) skill(skill envaiclient.Skill, at place) error {
	var b block
	b.set("name", skill.Name)
	b.setText("description", skill.Description)
	b.set("content", r.textFile(at, rules.UnifyFile(skill.Content)))
	r.add(at, &b, skill.ID)
	return nil
}

func (r *renderer) workspace(workspace Workspace, at place) error {
	var b block
	b.setText("name", workspace.Name)
	err := b.setJSON("metadata", workspace.Metadata)
	if len(r.teams) > 0 {
		b.body.WriteString("\n  # A team with chats cannot be deleted, and chats go with their workspace.\n")
		b.set("depends_on", r.teams)
	}
	r.add(at, &b, workspace.ID)
	if len(workspace.Files) == 0 {
		return err
	}

	for name, text := range workspace.Files {
		r.module.Files[at.textFile+"/"+name] = text
	}
	var directory block
	directory.set("workspace_id", hclgen.Expression(at.address()+".id"))
	directory.set("path", "/")
	directory.set("source_dir", modulePath(at.textFile))
	at.typeName = "envai_workspace_directory"
	r.add(at, &directory, workspace.ID+":/")
	return err
}
