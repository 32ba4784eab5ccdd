package sandbox

import (
	"net/http"
	"slices"
	"strings"
	"time"
)

// The models that a server starts with.
const (
	OrchestratorModel = "anthropic/claude-sonnet-4-5" // the default for a primary agent
	SubagentModel     = "anthropic/claude-haiku-4-5"  // the default for a subagent
	OtherModel        = "openai/gpt-4o"
	DeprecatedModel   = "openai/gpt-4-turbo" // still usable, with a sunset date
)

// epoch is the creation time of everything that exists before the server starts.
var epoch = time.Date(2026, time.January, 1, 0, 0, 0, 0, time.UTC)

type model struct {
	id, displayName string
	contextLength   int
	sunsetAt        time.Time // set if deprecated
}

func newCatalog() []*model {
	return []*model{
		{id: OrchestratorModel, displayName: "Claude Sonnet 4.5", contextLength: 200_000},
		{id: SubagentModel, displayName: "Claude Haiku 4.5", contextLength: 200_000},
		{id: OtherModel, displayName: "GPT-4o", contextLength: 128_000},
		{id: "openai/gpt-4o-mini", displayName: "GPT-4o mini", contextLength: 128_000},
		{id: DeprecatedModel, displayName: "GPT-4 Turbo", contextLength: 128_000, sunsetAt: epoch.AddDate(73, 0, 0)},
	}
}

// AddModel puts a model in the catalog.
func (s *Server) AddModel(id string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.hasModel(id) {
		s.catalog = append(s.catalog, &model{id: id, displayName: id, contextLength: 128_000})
	}
}

// RetireModel takes a model out of the catalog. Agents that use it keep it.
func (s *Server) RetireModel(id string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.catalog = slices.DeleteFunc(s.catalog, func(m *model) bool { return m.id == id })
}

func (s *Server) hasModel(id string) bool {
	return slices.ContainsFunc(s.catalog, func(m *model) bool { return m.id == id })
}

func (s *Server) listModels(c *call) (*reply, error) {
	teams := views(s.teams.of(c.project), func(t *team) fields {
		return fields{
			"type": "team", "id": t.id, "team_id": t.id, "object": "model", "owned_by": "envai",
			"created": t.createdAt.Unix(), "deprecated": false, "sunset_at": nil,
		}
	})
	return bare(http.StatusOK, fields{
		"object":   "list",
		"data":     shuffled(s, s.quirks.ShuffleLists, append(views(s.catalog, s.modelView), teams...)),
		"defaults": fields{"orchestrator": OrchestratorModel, "subagent": SubagentModel},
	}), nil
}

func (s *Server) modelView(m *model) fields {
	vendor, _, _ := strings.Cut(m.id, "/")
	view := fields{
		"type": "llm", "id": m.id, "object": "model", "owned_by": vendor, "created": epoch.Unix(),
		"deprecated": !m.sunsetAt.IsZero(), "sunset_at": s.timestamp(m.sunsetAt),
		"display_name": m.displayName, "description": nil, "context_length": m.contextLength, "max_completion_tokens": nil,
		"supported_parameters": []string{"temperature", "tools"},
		"pricing":              fields{"prompt": "0.000003", "completion": "0.000015"},
	}
	if s.generation == Current {
		view["selectable"] = m.sunsetAt.IsZero()
	}
	return view
}

func (s *Server) capabilities(c *call) (*reply, error) {
	features := strings.Fields("replay fork restore ping background_delegation client_tools chat_title")
	if s.hasWikiOriginals() {
		features = append(features, "wiki_original_sources")
	}
	if s.hasNewerGateway() {
		features = append(features, "chat_attachments", "chat_attachment_originals", "strict_model", "finite_choice_classification")
	}
	view := fields{
		"protocol_version": 2,
		"families":         strings.Fields("turn agent chat"),
		"tool_kinds":       strings.Fields("server client knowledge code"),
		"features":         features,
		"event_types": strings.Fields(`ping chat.title.updated
			turn.started turn.completed turn.cancelled turn.failed turn.steered
			agent.started agent.text.delta agent.text.done agent.delegated agent.done
			agent.tool.start agent.tool.complete agent.tool.request agent.tool.result
			agent.context.compacting agent.context.compacted`),
	}
	if c.version == "3" {
		view["protocol_version"], view["contract_version"] = 3, 3
		view["supported_contract_versions"], view["legacy_v2_mode"] = []int{2, 3}, "historical_reads_replay_only"
	}
	return bare(http.StatusOK, view), nil
}

func (s *Server) health(*call) (*reply, error) {
	return data(http.StatusOK, fields{"status": "up", "timestamp": s.timestamp(s.now()), "app": "envai-sandbox", "env": "local"}), nil
}
