package sandbox

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"net/http"
	"strings"
)

func (s *Server) authenticate(c *call, r route) error {
	switch {
	case r.has(public):
		return nil
	case len(c.Header.Values("Authorization")) > 0: // A bad bearer never falls back to the cookie.
		return s.authenticateKey(c, r)
	}
	if err := s.authenticateSession(c, r); err != nil {
		return err
	}
	return s.selectProject(c, r)
}

const projectIDHeader = "X-Envai-Project-Id"

func projectOutOfReach() *reply {
	return forbidden("These credentials do not give access to that project.")
}

func (s *Server) authenticateKey(c *call, r route) error {
	token, isBearer := strings.CutPrefix(c.Header.Get("Authorization"), "Bearer ")
	key := s.tokens[sha256.Sum256([]byte(token))]
	if !isBearer || key == nil || !key.live(s.now()) || r.has(sessionOnly) && s.generation == Current {
		return unauthenticated()
	}
	if named := c.Header.Get(projectIDHeader); named != "" && named != key.project.id && s.generation == Current {
		return projectOutOfReach()
	}
	c.key, c.project = key, key.project
	return nil
}

func (s *Server) authenticateSession(c *call, r route) error {
	current := s.sessionOf(c)
	if c.Method != http.MethodGet && !r.has(bearerOnly) && s.quirks.CSRFCheckedFirst {
		if err := checkCSRF(c, current); err != nil {
			return err
		}
	}
	if current == nil || current.userID == "" || r.has(bearerOnly) {
		return unauthenticated()
	}
	c.session, c.person = current, s.people[current.userID]
	if c.Method == http.MethodGet {
		return nil
	}
	return checkCSRF(c, current)
}

// selectProject finds the project of a signed-in person's request, in the header or else from the path.
func (s *Server) selectProject(c *call, r route) error {
	named := c.Header.Get(projectIDHeader)
	switch {
	case named != "":
		if c.project = s.projectByID(named); !s.canSee(c.person, c.project) {
			return projectOutOfReach()
		}
	case r.has(projectHeader) && s.quirks.MissingProjectHeaderInvalid:
		return invalid(projectIDHeader, "The "+projectIDHeader+" header is required.")
	case r.has(projectHeader):
		return forbidden("The " + projectIDHeader + " header is required.")
	default:
		if c.project = s.projectOfPath(c); !s.canSee(c.person, c.project) {
			c.project = &project{} // It owns nothing, so the handler finds nothing.
		}
	}
	return nil
}

func (s *Server) projectOfPath(c *call) *project {
	return cmp.Or(
		s.projectByID(c.PathValue("project")),
		s.workspaces.projectOf(c.PathValue("workspace")),
		s.agents.projectOf(c.PathValue("agent")),
		s.teams.projectOf(c.PathValue("team")),
	)
}

const (
	sessionCookie      = "session"
	statusCSRFMismatch = 419
)

type session struct {
	id, csrfToken string
	userID        string // empty until signed in
}

func (s *Server) sessionOf(c *call) *session {
	cookie, err := c.Cookie(sessionCookie)
	if err != nil {
		return nil
	}
	return s.sessions[cookie.Value]
}

func (s *Server) startSession(userID string) *session {
	started := &session{id: rand.Text(), csrfToken: rand.Text(), userID: userID}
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
		current = s.startSession("")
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
	who := s.personByEmail(email)
	if who == nil || who.password != password {
		return nil, failure(http.StatusUnauthorized, "The email or password is wrong.")
	}
	delete(s.sessions, anonymous.id)
	return data(http.StatusOK, s.userView(who)).with("Set-Cookie", s.startSession(who.id).cookie()), nil
}

func (s *Server) logout(c *call) (*reply, error) {
	delete(s.sessions, c.session.id)
	return noContent(), nil
}
