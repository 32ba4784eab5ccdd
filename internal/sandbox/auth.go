package sandbox

import (
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"net/http"
	"slices"
	"strings"
)

// Credentials open one project.
type Credentials struct {
	APIKey string
	// KeyID is the id of APIKey, which is listed under the name "sandbox".
	KeyID string
	// OwnerID is ProjectID, or the user's id on the 65-operation generation.
	OwnerID string
	// ProjectID, Email and Password are empty on the 65-operation generation.
	ProjectID, Email, Password string
}

// project is a tenant, with the one person who can sign in to it.
type project struct {
	id, companyID           string
	userID, email, password string
	turns                   []*turn // kept for accounting when their chats go
}

// NewProject adds a tenant that owns nothing but its first key.
func (s *Server) NewProject() Credentials {
	s.mu.Lock()
	defer s.mu.Unlock()
	p := &project{
		id:        s.newID("prj"),
		companyID: s.newID("cmp"),
		userID:    s.newID("usr"),
		email:     fmt.Sprintf("owner%d@example.com", len(s.projects)+1),
		password:  rand.Text(),
	}
	s.projects = append(s.projects, p)
	return s.credentialsFor(p)
}

func (s *Server) credentialsFor(p *project) Credentials {
	key := &apiKey{record: s.newRecord("key", &call{project: p}), name: "sandbox"}
	credentials := Credentials{APIKey: s.issue(key), KeyID: key.id, OwnerID: p.userID}
	if s.generation == Current {
		credentials.OwnerID, credentials.ProjectID = p.id, p.id
		credentials.Email, credentials.Password = p.email, p.password
	}
	return credentials
}

func (s *Server) authenticate(c *call, r route) error {
	var err error
	switch {
	case r.has(public):
		return nil
	case len(c.Header.Values("Authorization")) > 0: // A bad bearer never falls back to the cookie.
		err = s.authenticateKey(c, r)
	default:
		err = s.authenticateSession(c, r)
	}
	if err != nil || s.generation == Operations65 {
		return err
	}
	switch named := c.Header.Get("X-Envai-Project-Id"); {
	case named == "" && c.session != nil && r.has(projectHeader):
		return forbidden("The X-Envai-Project-Id header is required.")
	case named != "" && named != c.project.id:
		return forbidden("These credentials do not open that project.")
	}
	return nil
}

func (s *Server) authenticateKey(c *call, r route) error {
	token, isBearer := strings.CutPrefix(c.Header.Get("Authorization"), "Bearer ")
	key := s.tokens[sha256.Sum256([]byte(token))]
	if !isBearer || key == nil || !key.live(s.now()) || r.has(sessionOnly) && s.generation == Current {
		return unauthenticated()
	}
	c.key, c.project = key, key.project
	return nil
}

func (s *Server) authenticateSession(c *call, r route) error {
	current := s.sessionOf(c)
	if current == nil || current.project == nil || r.has(bearerOnly) {
		return unauthenticated()
	}
	c.session, c.project = current, current.project
	if c.Method == http.MethodGet {
		return nil
	}
	return checkCSRF(c, current)
}

const (
	sessionCookie      = "session"
	statusCSRFMismatch = 419
)

type session struct {
	id, csrfToken string
	project       *project // nil until signed in
}

func (s *Server) sessionOf(c *call) *session {
	cookie, err := c.Cookie(sessionCookie)
	if err != nil {
		return nil
	}
	return s.sessions[cookie.Value]
}

func (s *Server) startSession(p *project) *session {
	started := &session{id: rand.Text(), csrfToken: rand.Text(), project: p}
	s.sessions[started.id] = started
	return started
}

func (s *session) cookie() string {
	return sessionCookie + "=" + s.id + "; Path=/; HttpOnly; SameSite=Lax"
}

func checkCSRF(c *call, current *session) error {
	if current == nil || c.Header.Get("X-CSRF-TOKEN") != current.csrfToken {
		return failure(statusCSRFMismatch, "CSRF token mismatch.")
	}
	return nil
}

func (s *Server) csrfToken(c *call) (*reply, error) {
	current := s.sessionOf(c)
	if current == nil {
		current = s.startSession(nil)
	}
	return data(http.StatusOK, fields{"csrf_token": current.csrfToken}).with("Set-Cookie", current.cookie()), nil
}

// login replaces the session, and with it the CSRF token.
func (s *Server) login(c *call) (*reply, error) {
	anonymous := s.sessionOf(c)
	if err := checkCSRF(c, anonymous); err != nil {
		return nil, err
	}
	f, err := s.cleanForm(c, "password")
	if err != nil {
		return nil, err
	}
	var email, password string
	f.require("email", "password")
	f.text("email", maxName, &email)
	f.text("password", maxName, &password)
	if err := f.err(); err != nil {
		return nil, err
	}
	i := slices.IndexFunc(s.projects, func(p *project) bool { return p.email == email && p.password == password })
	if i < 0 {
		return nil, failure(http.StatusUnauthorized, "The email or password is wrong.")
	}
	delete(s.sessions, anonymous.id)
	return data(http.StatusOK, s.userView(s.projects[i])).with("Set-Cookie", s.startSession(s.projects[i]).cookie()), nil
}

func (s *Server) logout(c *call) (*reply, error) {
	delete(s.sessions, c.session.id)
	return noContent(), nil
}

func (s *Server) me(c *call) (*reply, error) {
	return data(http.StatusOK, s.userView(c.project)), nil
}

func (s *Server) userView(p *project) fields {
	return fields{
		"id": p.userID, "name": "Sandbox owner", "email": p.email,
		"email_verified": true, "email_verified_at": s.timestamp(epoch), "is_super_admin": false,
	}
}

func (s *Server) listCompanies(c *call) (*reply, error) {
	return page(c, []*project{c.project}, defaultPageSize, func(p *project) fields {
		return s.dated(&record{id: p.companyID, createdAt: epoch, updatedAt: epoch}, fields{"name": "Sandbox"})
	})
}

func (s *Server) listProjects(c *call) (*reply, error) {
	if c.PathValue("company") != c.project.companyID {
		return nil, notFound("Company")
	}
	return page(c, []*project{c.project}, defaultPageSize, func(p *project) fields {
		return s.dated(&record{id: p.id, createdAt: epoch, updatedAt: epoch},
			fields{"company_id": p.companyID, "name": "Sandbox", "description": nil})
	})
}
