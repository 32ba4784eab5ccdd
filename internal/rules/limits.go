// Package rules has the limits and checks of the Envai API, so that invalid input is reported
// without a request, and with the same message everywhere.
package rules

import "regexp"

// Lengths count characters, as the server does, unless the name says bytes.
const (
	MaxNameLength        = 255 // also a model id and a member's role
	MaxDescriptionLength = 65_535
	MaxSkillLength       = 65_535

	// The API states no limit. An agent with a longer prompt could be made, and
	// then be too large to read back once the server has escaped its text.
	MaxPromptBytes = 4 << 20

	MinToolTimeout     = 1
	MaxToolTimeout     = 600
	DefaultToolTimeout = 120

	MaxPathLength      = 1024
	MaxFileBytes       = 1 << 20
	MaxFileLines       = 1000
	MaxMemoryLength    = 12_000
	MaxWikiSourceBytes = 1_000_000_000

	MaxDirectoryEntries = 500 // the server silently cuts a listing off at this size
)

// The modes of an agent.
const (
	ModePrimary  = "primary"
	ModeSubagent = "subagent"
)

// MemoryPath is the workspace file that agents keep their notes in.
const MemoryPath = "/MEMORY.md"

// Patterns that names must match.
var (
	ToolName  = regexp.MustCompile(`^[a-z][a-z0-9_]{0,254}$`)
	SkillName = regexp.MustCompile(`^[a-z][a-z0-9_-]{0,63}$`)
)

// Patterns of ids: a prefix and a ULID, in either case.
var (
	WorkspaceID = idPattern("wsp")
	ToolID      = idPattern("twl")
	AgentID     = idPattern("agt")
	TeamID      = idPattern("team")
	APIKeyID    = idPattern("key")
	SkillID     = idPattern("psk")
	ChatID      = idPattern("cht")
)

func idPattern(prefix string) *regexp.Regexp {
	return regexp.MustCompile(`^` + prefix + `_[0-9A-Za-z]{26}$`)
}

// ReservedToolNames belong to built-in tools. The older API (without projects) still allows "cron",
// but a tool with that name would stop working after a server upgrade.
var ReservedToolNames = []string{
	"read", "list", "stat", "write", "execute",
	"wiki_read", "wiki_ls", "wiki_write",
	"skill_read", "skill_list", "skill_write",
	"exa_search", "exa_contents", "calculator", "convert_units",
	"delegate_task", "set_chat_title", "cron",
}

// ReservedSkillNames belong to built-in skills.
var ReservedSkillNames = []string{
	"filesystem", "read_wiki", "read_skills", "memory",
	"execute", "server_tools", "write_wiki", "create_skills",
}

// WikiSourceExtensions are the formats that the wiki takes.
var WikiSourceExtensions = []string{".md", ".txt", ".csv", ".xlsx", ".pdf", ".docx", ".mp3", ".mp4"}
