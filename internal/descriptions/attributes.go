package descriptions

// The attributes of an agent.
const (
	AgentID                = "The agent's id."
	AgentName              = "The agent's name, which is unique in the project."
	AgentMode              = "`primary` for an agent that can orchestrate a team, or `subagent` for a member of a team."
	AgentSystemPrompt      = "The agent's instructions."
	AgentDescription       = "What the agent is for."
	AgentModel             = "A model id from `envai_models`. If it is empty, the server uses its default model for the agent's role."
	AgentTools             = "The names of the built-in tools that the agent may use, such as `exa_search`."
	AgentExternalTools     = "The names of the client tools (`envai_tool`) that the agent may use."
	AgentPermissions       = "The agent's permissions, as a JSON object."
	AgentConfig            = "The agent's settings, such as `temperature`, as a JSON object."
	AgentCanWriteKnowledge = "Whether the agent may write to the wiki."
	AgentCanWriteSkills    = "Whether the agent may write a workspace's skills."
)

// The attributes of a tool.
const (
	ToolID          = "The tool's id. The API addresses a tool by its name."
	ToolName        = "The tool's name, which is unique in the project. Agents list it in `external_tools_enabled`."
	ToolDescription = "What the tool does. The model reads this text."
	ToolParameters  = "The JSON Schema of the tool's arguments."
	ToolTimeout     = "How many seconds the server waits for the tool's answer."
)

// The attributes of a team.
const (
	TeamID            = "The team's id."
	TeamName          = "The team's name, which is unique in the project."
	TeamDescription   = "What the team is for."
	TeamOrchestrator  = "The id of the `primary` agent that leads the team."
	TeamMembers       = "The agents that the orchestrator may delegate to, in order."
	TeamMemberAgentID = "The id of the member's agent."
	TeamMemberRole    = "What the member does in this team."
)

// The attributes of a skill.
const (
	SkillID          = "The skill's id."
	SkillName        = "The skill's name, which is unique in the project."
	SkillDescription = "When an agent should use the skill."
	SkillContent     = "The skill's instructions, in Markdown."
)

// The attributes of a workspace, and of the files and chats in it.
const (
	WorkspaceID       = "The workspace's id."
	WorkspaceName     = "The workspace's name. It does not have to be unique."
	WorkspaceMetadata = "Your own data, as a JSON object or array. It is `{}` if there is none."

	FileID   = "The workspace's id and the path, joined by a colon."
	FilePath = "The file's path in the workspace, with its leading slash."

	ChatID     = "The chat's id."
	ChatTeamID = "The id of the team that answers in the chat."

	WikiSourceID   = "The source's id, which the API calls `file_id`."
	WikiWebhookURL = "A public `https://` address of yours, to which the server posts the run's events. " +
		"The API requires one, although the provider does not use those events."
)

// The attributes of an API key.
const (
	APIKeyID        = "The key's id."
	APIKeyName      = "The key's name. It does not have to be unique."
	APIKeyScopes    = "What the key may do. The only scope, and the default, is `completions:write`."
	APIKeyToken     = "The key's secret."
	APIKeyExpiresAt = "When the key expires (RFC 3339), or null if it never does."
)

// The attributes of a project, and of a member of a company.
const (
	ProjectID          = "The project's id."
	ProjectCompanyID   = "The id of the company that owns the project."
	ProjectName        = "The project's name. It does not have to be unique."
	ProjectDescription = "What the project is for."

	MemberUserID = "The person's user id."
	MemberEmail  = "The person's email address."
	MemberRole   = "`user`, who can use only the projects that they are assigned to, or `admin`, who can do everything."
)

// The attributes of a spend limit, on a project or on an API key.
const (
	SpendLimitAmount   = "The most that may be spent in one period, in euros, as an exact decimal."
	SpendLimitReset    = "The unit of a period. Without one, the limit never resets."
	SpendLimitEvery    = "How many units one period lasts."
	SpendLimitTimezone = "The IANA time zone in which periods start and end, such as `Europe/Rome`."
	SpendLimitAnchor   = "The start of any one period, as a local time in `reset_timezone`."
)
