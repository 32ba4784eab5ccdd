package sandbox

import (
	"net/http"
	"net/http/cookiejar"
	"testing"
	"time"
)

// signIn returns a client with its own session.
func (c client) signIn(email, password string) client {
	c.t.Helper()
	jar, _ := cookiejar.New(nil)
	c.http = &http.Client{Jar: jar, Transport: c.http.Transport}
	c = c.with("Authorization")
	c = c.with("X-CSRF-TOKEN", c.want(200, "GET /auth/csrf").get("data.csrf_token"))
	c.want(200, "POST /auth/login", `{"email":%q,"password":%q}`, email, password)
	return c.with("X-CSRF-TOKEN", c.want(200, "GET /auth/csrf").get("data.csrf_token"))
}

func (c client) asOwner() client { return c.signIn(c.Credentials.Email, c.Credentials.Password) }

func TestALoginReachesTheProjectsThatItCanSee(t *testing.T) {
	t.Parallel()
	admin := start(t, Options{}).asOwner()
	company := "/companies/" + admin.Credentials.CompanyID
	id := admin.create(company+"/projects", `{"name":"Second"}`)
	inside := admin.with(projectIDHeader, id)
	admin.want(403, "GET /workspaces")
	workspace := "/workspaces/" + inside.create("/workspaces", `{"name":"w"}`)
	admin.want(200, "GET "+workspace).has("data.project_id", id)
	admin.with(projectIDHeader, admin.Credentials.ProjectID).want(404, "GET "+workspace)
	inside.want(401, "GET "+workspace+"/wiki/categories")
	key := admin.as(inside.want(201, "POST /api-keys", `{"name":"k"}`).get("data.token"))
	key.want(200, "GET "+workspace)
	key.want(401, "GET /projects/"+id)

	ada := admin.SetMember(admin.Credentials.CompanyID, "ada@example.com", roleUser)
	user := admin.signIn(ada.Email, ada.Password)
	user.want(404, "GET /projects/"+id)
	user.want(404, "GET "+workspace)
	user.with(projectIDHeader, id).want(403, "GET /workspaces")
	admin.want(200, "PUT /projects/"+id+"/members/"+ada.UserID)
	user.want(200, "GET "+company+"/projects").has("data.#", "1", "data.0.id", id)
	user.want(200, "GET /projects/"+id+"/spend-limit").has("data.can_manage", "false", "data.amount", "null")
	user.want(403, "GET "+company+"/members")
	user.want(403, "DELETE /projects/"+id)

	admin.want(200, "DELETE /projects/"+id).has("data.resource_type", "project")
	admin.want(404, "GET /projects/"+id)
	inside.want(403, "GET /workspaces")
	key.want(401, "GET /models")

	admin.ExpireSessions()
	admin.want(401, "GET /companies")
}

func TestInvitations(t *testing.T) {
	t.Parallel()
	c := start(t, Options{}).asOwner()
	company := "/companies/" + c.Credentials.CompanyID
	const ada = `{"email":" Ada@Example.com","role":"admin"}`
	first := c.create(company+"/invitations", ada)
	c.want(409, "POST "+company+"/invitations", ada)
	c.Advance(invitationLifetime)
	c.want(200, "GET "+company+"/invitations").has("data.0.status", "expired", "data.0.email", "ada@example.com")
	c.want(409, "DELETE "+company+"/invitations/"+first)
	c.want(404, "POST /sandbox/accept-invitation", `{"email":"ada@example.com"}`)

	c.want(409, "PUT "+company+"/members/"+c.Credentials.UserID, `{"role":"user"}`)
	c.create(company+"/invitations", ada)
	c.want(200, "POST /sandbox/accept-invitation", `{"email":"ada@example.com"}`)
	c.want(200, "GET "+company+"/invitations?exclude_accepted=1").has("data.#", "1")
	c.want(200, "GET "+company+"/members?per_page=1&page=2").has("data.0.email", "ada@example.com", "data.0.role", "admin")

	c.create(company+"/invitations", `{"email":"bob@example.com","role":"user"}`)
	c.want(200, "PUT "+company+"/members/"+c.Credentials.UserID, `{"role":"user"}`)
	if _, err := c.AcceptInvitation("bob@example.com"); err == nil {
		t.Error("an invitation worked after its inviter was demoted")
	}
}

func TestCapsStopTurns(t *testing.T) {
	t.Parallel()
	key := start(t, Options{Quirks: Quirks{PaddedAmounts: true}})
	admin := key.asOwner().with(projectIDHeader, key.Credentials.ProjectID)
	limit := "/projects/" + key.Credentials.ProjectID + "/spend-limit"
	admin.refuses("reset", "PUT "+limit, `{"amount":"1"}`)
	admin.refuses("amount", "PUT "+limit, `{"amount":1,"reset":null}`)
	admin.want(200, "PUT "+limit, `{"amount":"2","reset":{"unit":"day","every":1,"anchor_at":%q,"timezone":"UTC"}}`, time.Now().Format(time.RFC3339)).
		has("data.amount", "2.000000000000")

	team := key.create("/teams", `{"name":"t","orchestrator_id":%q}`, key.agent("a", "primary"))
	chat := key.create("/workspaces/"+key.create("/workspaces", `{"name":"w"}`)+"/chats", `{"team_id":%q}`, team)
	key.Spend(key.Credentials.KeyID, "2.5")
	admin.want(200, "GET "+limit).has("data.period.spent", "2.500000000000", "data.period.remaining", "0.000000000000")
	key.want(402, "POST /atp/v3/chats/"+chat+"/messages", `{"message":"Hi"}`)
	key.Advance(day)
	key.want(202, "POST /atp/v3/chats/"+chat+"/messages", `{"message":"Hi"}`)
	admin.want(200, "GET /companies/"+key.Credentials.CompanyID+"/billing/wallet").has("data.balance", "997.490000000000")

	const cappedKey = `{"name":"k","spend_limit":{"amount":"0","reset":null}}`
	admin.want(200, "GET /api-keys/"+admin.create("/api-keys", cappedKey)+"/spend-limit").has("data.scope", "api_key", "data.amount", "0.000000000000")
	key.SetQuirks(Quirks{BillingDisabled: true})
	admin.want(402, "GET "+limit).has("error.code", "billing_disabled")
	admin.want(402, "POST /api-keys", cappedKey)
	admin.want(200, "GET /api-keys").has("data.#", "2")
}

func TestAPeriodFollowsItsTimeZone(t *testing.T) {
	t.Parallel()
	monthly := resetSchedule{unit: "month", every: 1, anchorAt: "2024-01-01T00:00:00+01:00", timezone: "Europe/Rome"}
	start, end := monthly.period(time.Date(2027, 3, 31, 12, 0, 0, 0, time.UTC))
	equal(t, "start", start.Format(time.RFC3339), "2027-02-28T23:00:00Z")
	equal(t, "end", end.Format(time.RFC3339), "2027-03-31T22:00:00Z")
}

func TestAnActiveCronBlocksDeletes(t *testing.T) {
	t.Parallel()
	c := start(t, Options{})
	workspace := "/workspaces/" + c.create("/workspaces", `{"name":"w"}`)
	chat := c.create(workspace+"/chats", `{"team_id":%q}`, c.create("/teams", `{"name":"t","orchestrator_id":%q}`, c.agent("a", "primary")))
	cron := c.create("/sandbox/chats/"+chat+"/crons", `{"prompt":"Check."}`)
	c.want(200, "GET "+workspace+"/crons?status=active").has("data.0.id", cron, "data.0.origin_chat_id", chat)
	c.want(409, "DELETE "+workspace+"/chats/"+chat)
	c.want(409, "DELETE "+workspace).has("error.code", "active_cron")
	c.asOwner().want(409, "DELETE /projects/"+c.Credentials.ProjectID)
	c.want(204, "DELETE "+workspace+"/crons/"+cron)
	c.want(200, "DELETE "+workspace)
}
