package sandbox

import (
	"cmp"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"
)

const (
	apiPrefix     = "/api/v1"
	versionHeader = "X-Envai-Contract-Version"
	maxBodyBytes  = 32 << 20
)

// call is one request, with who made it.
type call struct {
	*http.Request
	body    []byte
	project *project
	key     *apiKey  // nil unless a bearer token was sent
	session *session // nil unless the cookie was used
	person  *person  // nil unless the cookie was used
	version string   // the negotiated contract, on routes that have one
}

// trait is a rule that a route shares with others.
type trait int

const (
	public        trait = 1 << iota // needs no credentials
	currentOnly                     // absent from the older API (without projects)
	sessionOnly                     // on the current generation, refuses a bearer token
	bearerOnly                      // refuses the cookie
	projectHeader                   // with a cookie, needs X-Envai-Project-Id
	version2                        // serves contract 2, which is also what no version header means
	version3                        // serves contract 3
	unlocked                        // the handler streams, and takes the lock itself

	gateway        = bearerOnly | version3
	administration = currentOnly | sessionOnly
)

type route struct {
	pattern string
	traits  trait
	handle  func(*call) (*reply, error)
}

func (r route) has(t trait) bool { return r.traits&t != 0 }

func (s *Server) routes() []route {
	return []route{
		{"GET /up", public, s.health},
		{"GET /models", 0, s.listModels},
		{"GET /capabilities", bearerOnly | version2, s.capabilities},
		{"GET /atp/v3/capabilities", gateway, s.capabilities},

		{"GET /auth/csrf", currentOnly | public, s.csrfToken},
		{"POST /auth/login", currentOnly | public, s.login},
		{"GET /auth/me", currentOnly | sessionOnly, s.me},
		{"DELETE /auth/session", currentOnly | sessionOnly, s.logout},

		{"POST /api-keys", sessionOnly | projectHeader, s.createKey},
		{"GET /api-keys", sessionOnly | projectHeader, s.listKeys},
		{"DELETE /api-keys/{key}", sessionOnly | projectHeader, s.revokeKey},

		{"POST /workspaces", projectHeader, s.createWorkspace},
		{"GET /workspaces", projectHeader, s.listWorkspaces},
		{"GET /workspaces/{workspace}", 0, on(s.findWorkspace, s.getWorkspace)},
		{"PUT /workspaces/{workspace}", 0, on(s.findWorkspace, s.updateWorkspace)},
		{"DELETE /workspaces/{workspace}", currentOnly, on(s.findWorkspace, s.deleteWorkspace)},

		{"POST /tools", projectHeader, s.createTool},
		{"GET /tools", projectHeader, s.listTools},
		{"GET /tools/{tool}", projectHeader, on(s.findTool, s.getTool)},
		{"PUT /tools/{tool}", projectHeader, on(s.findTool, s.updateTool)},
		{"DELETE /tools/{tool}", projectHeader, on(s.findTool, s.deleteTool)},

		{"POST /agents", projectHeader, s.createAgent},
		{"GET /agents", projectHeader, s.listAgents},
		{"GET /agents/{agent}", 0, on(s.findAgent, s.getAgent)},
		{"PUT /agents/{agent}", 0, on(s.findAgent, s.updateAgent)},
		{"DELETE /agents/{agent}", 0, on(s.findAgent, s.deleteAgent)},

		{"POST /teams", projectHeader, s.createTeam},
		{"GET /teams", projectHeader, s.listTeams},
		{"GET /teams/{team}", 0, on(s.findTeam, s.getTeam)},
		{"PUT /teams/{team}", 0, on(s.findTeam, s.updateTeam)},
		{"DELETE /teams/{team}", 0, on(s.findTeam, s.deleteTeam)},

		{"POST /workspaces/{workspace}/chats", 0, on(s.findWorkspace, s.createChat)},
		{"GET /workspaces/{workspace}/chats", 0, on(s.findWorkspace, s.listChats)},
		{"GET /workspaces/{workspace}/chats/{chat}", 0, on(s.findChat, s.getChat)},
		{"PUT /workspaces/{workspace}/chats/{chat}", currentOnly, on(s.findChat, s.updateChat)},
		{"DELETE /workspaces/{workspace}/chats/{chat}", currentOnly, on(s.findChat, s.deleteChat)},
		{"GET /workspaces/{workspace}/chats/{chat}/completions", version2 | version3, on(s.findChat, s.listCompletions)},
		{"GET /workspaces/{workspace}/chats/{chat}/completions/{completion}", version2 | version3, on(s.findChat, s.getCompletion)},

		{"POST /workspaces/{workspace}/chats/{chat}/attachments", currentOnly | gateway | unlocked, s.uploadAttachment},
		{"GET /workspaces/{workspace}/chats/{chat}/attachments/{attachment}", currentOnly | gateway, on(s.findChat, s.getAttachment)},

		{"GET /.well-known/jwks.json", public, s.jwks},
		{"GET /chats/{chat}/events", bearerOnly | version2, on(s.findGatewayChat, s.streamEvents)},
		{"GET /atp/v3/chats/{chat}/events", gateway, on(s.findGatewayChat, s.streamEvents)},
		{"POST /atp/v3/chats/{chat}/messages", gateway, on(s.findGatewayChat, s.sendMessage)},
		{"POST /atp/v3/chats/{chat}/cancel", gateway, on(s.findGatewayChat, s.cancelTurn)},
		{"POST /atp/v3/chats/{chat}/steer", gateway, on(s.findGatewayChat, s.steerTurn)},
		{"POST /atp/v3/chats/{chat}/tool-output", gateway, on(s.findGatewayChat, s.resolveTool)},
		{"POST /atp/v3/chats/{chat}/approval", gateway, on(s.findGatewayChat, s.resolveApproval)},
		{"POST /atp/v3/chats/{chat}/classify-choice", currentOnly | gateway, on(s.findGatewayChat, s.classifyChoice)},
		{"POST /atp/v3/chats/{chat}/fork", gateway, on(s.findGatewayChat, s.forkChat)},
		{"POST /atp/v3/chats/{chat}/restore", gateway, on(s.findGatewayChat, s.restoreChat)},

		{"GET /workspaces/{workspace}/files", 0, on(s.findWorkspace, s.indexFiles)},
		{"POST /workspaces/{workspace}/files", 0, on(s.findWorkspace, s.createFile)},
		{"PUT /workspaces/{workspace}/files", 0, on(s.findWorkspace, s.updateFile)},
		{"DELETE /workspaces/{workspace}/files", 0, on(s.findWorkspace, s.deleteFile)},

		{"POST /workspaces/{workspace}/files/sources", bearerOnly | version3 | unlocked, s.uploadSource},
		{"GET /workspaces/{workspace}/files/sources/{source}", bearerOnly | version3, on(s.findWorkspace, s.getSource)},
		{"POST /workspaces/{workspace}/wiki/outbox/files", bearerOnly | version3, on(s.findWorkspace, s.withdrawSource)},
		{"POST /workspaces/{workspace}/wiki/inbox/runs", bearerOnly | version3, on(s.findWorkspace, s.startRun(inbox))},
		{"POST /workspaces/{workspace}/wiki/outbox/runs", bearerOnly | version3, on(s.findWorkspace, s.startRun(outbox))},
		{"POST /workspaces/{workspace}/wiki/syncs", bearerOnly | version3, on(s.findWorkspace, s.startRun(syncKind))},
		{"GET /workspaces/{workspace}/wiki/operations/{operation}", bearerOnly | version3, on(s.findWorkspace, s.getRun)},
		{"GET /workspaces/{workspace}/wiki/categories", bearerOnly | version3, on(s.findWorkspace, s.listCategories)},
		{"GET /workspaces/{workspace}/wiki/categories/{category}/index", bearerOnly | version3, on(s.findWorkspace, s.getCategoryIndex)},

		{"POST /projects/{project}/skills", currentOnly, on(s.findProject, s.createSkill)},
		{"GET /projects/{project}/skills", currentOnly, on(s.findProject, s.listSkills)},
		{"GET /projects/{project}/skills/{skill}", currentOnly, on(s.findSkill, s.getSkill)},
		{"PUT /projects/{project}/skills/{skill}", currentOnly, on(s.findSkill, s.updateSkill)},
		{"DELETE /projects/{project}/skills/{skill}", currentOnly, on(s.findSkill, s.deleteSkill)},
		{"GET /projects/{project}/usage", currentOnly | projectHeader, on(s.findProject, s.projectUsage)},
	}
}

func (s *Server) administrationRoutes() []route {
	return []route{
		{"GET /companies", administration, s.listCompanies},
		{"GET /companies/{company}", administration, on(s.findCompany, s.getCompany)},
		{"GET /companies/{company}/billing/wallet", administration, on(s.findCompanyAsAdmin, s.getWallet)},

		{"GET /companies/{company}/members", administration, on(s.findCompanyAsAdmin, s.listMembers)},
		{"PUT /companies/{company}/members/{user}", administration, on(s.findCompanyAsAdmin, s.updateMember)},
		{"DELETE /companies/{company}/members/{user}", administration, on(s.findCompanyAsAdmin, s.deleteMember)},
		{"GET /companies/{company}/invitations", administration, on(s.findCompanyAsAdmin, s.listInvitations)},
		{"POST /companies/{company}/invitations", administration, on(s.findCompanyAsAdmin, s.createInvitation)},
		{"DELETE /companies/{company}/invitations/{invitation}", administration, on(s.findCompanyAsAdmin, s.revokeInvitation)},

		{"GET /companies/{company}/projects", administration, on(s.findCompany, s.listProjects)},
		{"POST /companies/{company}/projects", administration, on(s.findCompanyAsAdmin, s.createProject)},
		{"GET /projects/{project}", administration, on(s.findVisibleProject, s.getProject)},
		{"PUT /projects/{project}", administration, on(s.findEditableProject, s.updateProject)},
		{"DELETE /projects/{project}", administration, on(s.findEditableProject, s.deleteProject)},
		{"GET /projects/{project}/members", administration, on(s.findProjectAsAdmin, s.listAssignments)},
		{"PUT /projects/{project}/members/{user}", administration, on(s.findProjectAsAdmin, s.assignMember)},
		{"DELETE /projects/{project}/members/{user}", administration, on(s.findProjectAsAdmin, s.unassignMember)},

		{"GET /projects/{project}/spend-limit", administration, on(s.findProjectCap, s.getSpendLimit)},
		{"PUT /projects/{project}/spend-limit", administration, on(s.findProjectCap, s.putSpendLimit)},
		{"GET /api-keys/{key}/spend-limit", administration | projectHeader, on(s.findKeyCap, s.getSpendLimit)},
		{"PUT /api-keys/{key}/spend-limit", administration | projectHeader, on(s.findKeyCap, s.putSpendLimit)},

		{"GET /workspaces/{workspace}/crons", currentOnly, on(s.findWorkspace, s.listCrons)},
		{"DELETE /workspaces/{workspace}/crons/{cron}", currentOnly, on(s.findWorkspace, s.deleteCron)},
	}
}

// on builds a handler that finds the object in the request's path and passes it to handle.
func on[T any](find func(*call) (T, error), handle func(*call, T) (*reply, error)) func(*call) (*reply, error) {
	return func(c *call) (*reply, error) {
		found, err := find(c)
		if err != nil {
			return nil, err
		}
		return handle(c, found)
	}
}

func (s *Server) handler() http.Handler {
	byPath := map[string]map[string]route{}
	for _, r := range slices.Concat(s.routes(), s.administrationRoutes(), s.controlRoutes()) {
		method, path, _ := strings.Cut(r.pattern, " ")
		if !strings.HasPrefix(path, "/.well-known/") {
			path = apiPrefix + path
		}
		if byPath[path] == nil {
			byPath[path] = map[string]route{}
		}
		byPath[path][method] = r
	}
	byPath["/"] = nil

	mux := http.NewServeMux()
	for path, byMethod := range byPath {
		mux.HandleFunc(path, func(w http.ResponseWriter, r *http.Request) {
			answer, err := s.serve(&call{Request: r}, byMethod)
			if r.Method != http.MethodGet {
				s.stateFile.noteChange()
			}
			// Save before replying, so that a confirmed change survives if the process is killed.
			if err = cmp.Or(s.saveState(), err); err != nil && !errors.As(err, &answer) {
				answer = failure(http.StatusInternalServerError, err.Error())
			}
			answer.write(w)
		})
	}
	return mux
}

func (s *Server) serve(c *call, byMethod map[string]route) (*reply, error) {
	var err error
	if c.body, err = readBody(c.Request); err != nil {
		return nil, err
	}
	r, err := s.admit(c, byMethod)
	if err != nil {
		return nil, err
	}
	if !r.has(unlocked) {
		s.mu.Lock()
		defer s.mu.Unlock()
	}
	answer, err := r.handle(c)
	if err == nil && c.version != "" {
		answer.header.Set(versionHeader, c.version)
	}
	return answer, err
}

// readBody leaves an upload unread, for its handler to stream.
func readBody(r *http.Request) ([]byte, error) {
	if strings.HasPrefix(r.Header.Get("Content-Type"), "multipart/") {
		return nil, nil
	}
	body, err := io.ReadAll(io.LimitReader(r.Body, maxBodyBytes+1))
	switch {
	case err != nil:
		return nil, badRequest("The body was cut off.")
	case len(body) > maxBodyBytes:
		return body, failure(http.StatusRequestEntityTooLarge, "The body is larger than 32 MiB.")
	}
	return body, nil
}

// admit picks the route, and checks the credentials and the contract version.
func (s *Server) admit(c *call, byMethod map[string]route) (route, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	r, ok := byMethod[c.Method]
	if !ok || !s.offers(r) {
		for _, other := range byMethod {
			if s.offers(other) && !s.quirks.MissingMethodNotFound {
				return r, failure(http.StatusMethodNotAllowed, "The "+c.Method+" method is not supported for this route.")
			}
		}
		return r, notFound("Route")
	}
	if err := s.authenticate(c, r); err != nil {
		return r, err
	}
	return r, c.negotiate(r)
}

func (s *Server) offers(r route) bool {
	return s.generation == Current || !r.has(currentOnly) || r.has(gateway) && s.quirks.NewerGateway
}

func (c *call) negotiate(r route) error {
	if !r.has(version2 | version3) {
		return nil
	}
	c.version = "2"
	if sent := c.Header.Values(versionHeader); len(sent) > 0 {
		c.version = strings.Join(sent, ",")
	}
	switch {
	case c.version == "2" && r.has(version2), c.version == "3" && r.has(version3):
		return nil
	case c.version == "2":
		return upgradeRequired()
	default:
		return problem{Code: "unsupported_contract_version", Message: "This contract version is not supported here."}.reply(http.StatusBadRequest)
	}
}

func upgradeRequired() *reply {
	return problem{Code: "contract_upgrade_required", Message: "This needs contract version 3."}.
		reply(http.StatusUpgradeRequired).with("X-Envai-Required-Contract-Version", "3")
}
