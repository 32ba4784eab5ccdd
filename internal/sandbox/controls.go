package sandbox

import (
	"fmt"
	"net/http"
)

// This file has what happens to Envai outside its API: people sign up and accept
// invitations, agents make crons, and money is spent. A method that takes the id
// of a company, project or key panics if there is none, as that is a mistake in a test.

// Credentials give access to one project.
type Credentials struct {
	APIKey string
	// KeyID is the id of APIKey, which is listed under the name "sandbox".
	KeyID string
	// OwnerID is ProjectID, or the user's id on the older API.
	OwnerID string
	// The rest are empty on the older API. UserID, Email and Password belong to an admin of the company.
	CompanyID, ProjectID, UserID, Email, Password string
}

// Person can sign in.
type Person struct {
	UserID, Email, Password string
}

func (p *person) exported() Person { return Person{p.id, p.email, p.password} }

func mustExist[T any](found *T, id string) *T {
	if found == nil {
		panic("the sandbox does not have " + id)
	}
	return found
}

// NewProject adds a new company with its own admin, and a project that has nothing but its first key.
func (s *Server) NewProject() Credentials {
	s.mu.Lock()
	defer s.mu.Unlock()
	owner := s.register(fmt.Sprintf("owner%d@example.com", len(s.companies)+1))
	co := &company{record: s.newRecord("cmp", &call{person: owner}), name: "Sandbox"}
	s.companies[co.id] = co
	s.join(co, owner, roleAdmin)
	return s.credentialsFor(s.addProject(co, owner.id, "Sandbox"))
}

// AddProject adds a project, with its first key, to a company.
func (s *Server) AddProject(companyID, name string) Credentials {
	s.mu.Lock()
	defer s.mu.Unlock()
	co := mustExist(s.companies[companyID], companyID)
	return s.credentialsFor(s.addProject(co, co.createdBy, name))
}

func (s *Server) credentialsFor(p *project) Credentials {
	key := &apiKey{record: s.newRecord("key", &call{project: p}), name: "sandbox"}
	credentials := Credentials{APIKey: s.issue(key), KeyID: key.id, OwnerID: p.userID}
	if s.generation == Current {
		owner := s.people[p.userID]
		credentials.OwnerID, credentials.ProjectID, credentials.CompanyID = p.id, p.id, p.companyID
		credentials.UserID, credentials.Email, credentials.Password = owner.id, owner.email, owner.password
	}
	return credentials
}

// DeleteProject deletes a project with everything in it.
func (s *Server) DeleteProject(id string) {
	s.locked(func() { s.removeProject(mustExist(s.projectByID(id), id)) })
}

// SetMember gives a person the role "user" or "admin" in a company, without an
// invitation. Unlike the API, it can demote the last admin.
func (s *Server) SetMember(companyID, email, role string) Person {
	s.mu.Lock()
	defer s.mu.Unlock()
	p := s.register(email)
	s.join(mustExist(s.companies[companyID], companyID), p, role)
	return p.exported()
}

// RemoveMember removes a person from a company and its projects. Unlike the API, it can remove the last admin.
func (s *Server) RemoveMember(companyID, email string) {
	s.locked(func() {
		s.removeMember(mustExist(s.companies[companyID], companyID), mustExist(s.personByEmail(email), email).id)
	})
}

// Assign lets a member of a company see one of its projects.
func (s *Server) Assign(projectID, email string) {
	s.locked(func() {
		s.assign(mustExist(s.projectByID(projectID), projectID), mustExist(s.personByEmail(email), email).id)
	})
}

// Unassign undoes Assign.
func (s *Server) Unassign(projectID, email string) {
	s.locked(func() {
		mustExist(s.projectByID(projectID), projectID).assigned.remove(mustExist(s.personByEmail(email), email).id)
	})
}

// AcceptInvitation accepts the invitations that were sent to an address. It fails if none still works.
func (s *Server) AcceptInvitation(email string) (Person, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	invitee := s.accept(email)
	if invitee == nil {
		return Person{}, fmt.Errorf("%s has no invitation that can be accepted", email)
	}
	return invitee.exported(), nil
}

// ExpireInvitations moves the expiry of every invitation into the past, by any client's clock too.
func (s *Server) ExpireInvitations() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, co := range s.companies {
		for _, inv := range co.invitations {
			inv.expiresAt = epoch
		}
	}
}

// AddCron schedules an hourly prompt in a chat, as an agent would, and returns the cron's id.
// The cron is active for 30 days.
func (s *Server) AddCron(chatID, prompt string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.addCron(mustExist(s.chats.rows[chatID], chatID), prompt).id
}

func (s *Server) addCron(ch *chat, prompt string) *cron {
	cr := &cron{record: s.newRecord("cron", &call{project: ch.project}), prompt: prompt}
	ch.crons = append(ch.crons, cr)
	return cr
}

// Spend charges a key an amount in euros, such as "1.50", whatever its caps allow.
func (s *Server) Spend(keyID, amount string) {
	s.locked(func() { s.charge(mustExist(s.keys.rows[keyID], keyID), amount) })
}

// ExpireSessions signs everybody out.
func (s *Server) ExpireSessions() {
	s.locked(func() { clear(s.sessions) })
}

// controlRoutes offer two of the controls to users of the envai-sandbox command. Envai has no such routes.
func (s *Server) controlRoutes() []route {
	return []route{
		{"POST /sandbox/accept-invitation", currentOnly | public, s.acceptInvitationControl},
		{"POST /sandbox/chats/{chat}/crons", currentOnly | public, s.addCronControl},
	}
}

func (s *Server) acceptInvitationControl(c *call) (*reply, error) {
	email, err := s.soleField(c, "email")
	if err != nil {
		return nil, err
	}
	invitee := s.accept(email)
	if invitee == nil {
		return nil, failure(http.StatusNotFound, "This address has no invitation that can be accepted.")
	}
	return data(http.StatusOK, fields{"user_id": invitee.id, "email": invitee.email, "password": invitee.password}), nil
}

func (s *Server) addCronControl(c *call) (*reply, error) {
	ch := s.chats.rows[c.PathValue("chat")]
	if ch == nil {
		return nil, notFound("Chat")
	}
	prompt, err := s.soleField(c, "prompt")
	if err != nil {
		return nil, err
	}
	return data(http.StatusCreated, s.cronView(ch, s.addCron(ch, prompt))), nil
}
