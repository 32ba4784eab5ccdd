package soak

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"terraform-provider-envai/internal/acctest"
)

// kind is a resource type.
type kind string

const (
	workspace kind = "envai_workspace"
	tool      kind = "envai_tool"
	agent     kind = "envai_agent"
	team      kind = "envai_team"
	apiKey    kind = "envai_api_key"
	skill     kind = "envai_skill"
	file      kind = "envai_workspace_file"
	wiki      kind = "envai_wiki_source"
	chat      kind = "envai_chat"
)

// kinds has each type after those that it refers to.
var kinds = []kind{workspace, tool, agent, team, apiKey, skill, file, wiki, chat}

// replacing lists the fields that only a new object can change.
var replacing = map[kind][]string{
	tool:   {"name"},
	apiKey: {"name"},
	file:   {"workspace_id", "path"},
	wiki:   {"workspace_id", "source_sha256"},
	chat:   {"workspace_id", "team_id"},
}

// fields is an object's content, by the names of the resource's attributes.
type fields map[string]any

// block is a resource block, or a stand-in for an unmanaged object that blocks may refer to.
type block struct {
	kind  kind
	label string
	// unmanagedID is set on a stand-in.
	unmanagedID string

	name string
	text string // what is required: a prompt, a file's content
	note string // what is optional, and may be empty: a description, metadata
	mode string // of an agent
	// memory makes a file its workspace's /MEMORY.md.
	memory bool
	// initial gives a file's text as initial_content.
	initial bool
	// hasHadMemory marks a workspace whose memory a block has described. Like a name, that path is used once.
	hasHadMemory bool

	workspace *block
	owner     *block   // a chat's team, or a team's orchestrator
	uses      []*block // an agent's tools, or a team's members
}

func (b *block) address() string { return string(b.kind) + "." + b.label }

// serverName is what the server lists the object under. A chat has only its team.
func (b *block) serverName() string {
	switch {
	case b.memory:
		return memoryPath
	case b.kind == file:
		return "/notes/" + b.name + ".md"
	case b.kind == wiki:
		return b.name + ".md"
	default:
		return b.name
	}
}

// wanted is what the server should hold. The function refer gives another block's id or name.
func (b *block) wanted(refer func(to *block, attribute string) string) fields {
	noted := "{}"
	if b.note != "" {
		noted = toJSON(fields{"note": strings.TrimSpace(b.note)})
	}
	switch b.kind {
	case workspace:
		return fields{"name": b.name, "metadata": noted}
	case tool:
		schema := fields{"type": "object", "description": strings.TrimSpace(b.text)}
		return fields{"name": b.name, "description": b.note, "parameters": toJSON(schema)}
	case agent:
		tools := []string{}
		for _, used := range b.uses {
			tools = append(tools, refer(used, "name"))
		}
		return fields{
			"name": b.name, "mode": b.mode, "system_prompt": b.text, "description": b.note, "config": noted,
			"external_tools_enabled": slices.Sorted(slices.Values(tools)),
		}
	case team:
		members := []fields{}
		for _, member := range b.uses {
			members = append(members, fields{"agent_id": refer(member, "id"), "role": b.note})
		}
		return fields{"name": b.name, "description": b.text, "orchestrator_id": refer(b.owner, "id"), "members": members}
	case apiKey:
		return fields{"name": b.name}
	case skill:
		return fields{"name": b.name, "description": b.note, "content": b.text}
	case file:
		return fields{"workspace_id": refer(b.workspace, "id"), "path": b.serverName(), "content": b.text}
	case wiki:
		return fields{"workspace_id": refer(b.workspace, "id"), "source_sha256": fmt.Sprintf("%x", sha256.Sum256([]byte(b.text)))}
	default:
		return fields{"workspace_id": refer(b.workspace, "id"), "team_id": refer(b.owner, "id")}
	}
}

// configuration is what the user wants.
type configuration struct {
	// blocks has the stand-ins too.
	blocks []*block
	// createFirst sets create_before_destroy where the provider's examples do.
	createFirst bool
	// current is false where the server has no skills.
	current bool
	// withMemory and withInitialContent allow those forms of a file.
	withMemory, withInitialContent bool

	serial int
	logf   func(format string, args ...any)
}

func (c *configuration) managed() []*block {
	return slices.DeleteFunc(slices.Clone(c.blocks), func(b *block) bool { return b.unmanagedID != "" })
}

func (c *configuration) at(address string) *block {
	if i := slices.IndexFunc(c.blocks, func(b *block) bool { return b.address() == address }); i >= 0 {
		return c.blocks[i]
	}
	return nil
}

// write saves the configuration in Terraform's JSON syntax.
func (c *configuration) write(cli *acctest.CLI, settings fields, imports map[string]object) {
	resources := map[kind]fields{}
	for _, b := range c.managed() {
		arguments := b.wanted(func(to *block, attribute string) string {
			if to.unmanagedID != "" {
				return to.unmanagedID
			}
			return "${" + to.address() + "." + attribute + "}"
		})
		// Left out, so that the provider has to clear what it held.
		maps.DeleteFunc(arguments, func(_ string, value any) bool { return reflect.ValueOf(value).Len() == 0 || value == "{}" })
		if b.kind == wiki {
			cli.Write(b.serverName(), b.text)
			arguments = fields{"workspace_id": arguments["workspace_id"], "source": b.serverName()}
		}
		if b.initial {
			arguments["initial_content"] = arguments["content"]
			delete(arguments, "content")
		}
		if c.createFirst && (b.kind == tool || b.kind == agent || b.kind == apiKey) {
			arguments["lifecycle"] = fields{"create_before_destroy": true}
		}
		if resources[b.kind] == nil {
			resources[b.kind] = fields{}
		}
		resources[b.kind][b.label] = arguments
	}

	importBlocks := []fields{}
	for address, found := range imports {
		importBlocks = append(importBlocks, fields{"to": address, "id": found.importID()})
	}
	cli.Write("main.tf.json", toJSON(fields{"provider": fields{"envai": settings}, "resource": resources, "import": importBlocks}))
}

func toJSON(value any) string {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err) // only maps, slices and strings get here
	}
	return string(text)
}
