package soak

import (
	"cmp"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"terraform-provider-envai/internal/acctest"
	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/require"
	"terraform-provider-envai/internal/sandbox"
)

// companyRoutes has the paths of the requests about projects, people and caps, and of the agents in those projects.
var companyRoutes = [][]string{
	{"/companies/*/projects", "/projects/*"},
	{"/companies/*/invitations", "/companies/*/invitations/*"},
	{"/companies/*/members", "/companies/*/members/*"},
	{"/projects/*/members", "/projects/*/members/*"},
	{"/projects/*/spend-limit"},
	{"/agents", "/agents/*"},
}

// TestAccSoakCompany is the soak for a company's people, caps and several projects, with a third as many seeds.
func TestAccSoakCompany(t *testing.T) {
	t.Parallel()
	seeds, err := strconv.Atoi(cmp.Or(os.Getenv("ENVAI_TEST_SOAK_SEEDS"), defaultSeeds))
	if err != nil {
		t.Fatal("ENVAI_TEST_SOAK_SEEDS must be a number")
	}
	for seed := 1; seed <= (seeds+2)/3; seed++ {
		t.Run(fmt.Sprintf("seed_%04d", seed), func(t *testing.T) {
			t.Parallel()
			newCompanyTrial(t, uint64(seed)).run()
		})
	}
}

type companyTrial struct {
	*trial
	own    sandbox.Credentials
	wanted *company
	// bystanders are the facts that Terraform must leave as they are.
	bystanders []string
	// unproven has the addresses whose create the provider said may have run.
	unproven map[string]bool
}

func newCompanyTrial(t *testing.T, seed uint64) *companyTrial {
	t.Helper()
	tr := &companyTrial{trial: &trial{t: t, seed: seed}, unproven: map[string]bool{}}
	d := tr.dice(0, forServer)
	options := sandbox.Options{Seed: seed, Quirks: pick(d, sandbox.Quirks{}, sandbox.AllQuirks())}
	tr.env = acctest.New(t, options)
	tr.cli = pick(d, tr.env.Terraform, tr.env.Terraform, tr.env.OpenTofu)(t)
	if d.oneIn(2) {
		delete(tr.cli.Env, "ENVAI_API_KEY")
	}

	server := tr.env.Sandbox
	tr.own = server.Credentials
	server.SetMember(tr.own.CompanyID, "bystander@example.com", "user")
	server.Assign(tr.own.ProjectID, "bystander@example.com")
	_, err := tr.env.API.SetProjectSpendLimit(t.Context(), tr.own.ProjectID, envaiclient.SpendLimit{Amount: new("7")})
	require.NoError(tr.t, err)
	tr.bystanders = tr.serverFacts()

	tr.wanted = &company{roles: map[string]string{}, projects: map[string]*wantedProject{}}
	for range 2 {
		tr.wanted.addPerson(d)
		tr.wanted.addProject(d)
	}
	return tr
}

func (tr *companyTrial) run() {
	for round := 1; round <= stormyRounds; round++ {
		tr.t.Logf("round %d", round)
		edits, outsiders := tr.dice(round, forConfiguration), tr.dice(round, forOutsiders)
		for range 3 {
			tr.wanted.edit(edits)
			tr.meddle(outsiders)
		}
		network := tr.dice(round, forNetwork)
		tr.apply(tr.drawStorm(network))
		tr.settle()
	}
	tr.cli.Settled()
}

// settle applies without faults until that succeeds, and then compares the server with the configuration.
func (tr *companyTrial) settle() {
	for applies := 1; !tr.apply(&storm{settings: fields{}}); applies++ {
		if applies == maxApplies {
			tr.t.Fatalf("NO CONVERGENCE: %d applies without faults were not enough", maxApplies)
		}
	}
	got := tr.serverFacts()
	joined := func(email string) bool {
		return slices.ContainsFunc(got, func(fact string) bool { return strings.HasPrefix(fact, email+" is a member") })
	}
	if want := slices.Sorted(slices.Values(slices.Concat(tr.bystanders, tr.wanted.facts(joined)))); !slices.Equal(got, want) {
		tr.t.Fatalf("MISMATCH: the server has\n%s\n\nand should have\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func (tr *companyTrial) drawStorm(d dice) *storm {
	s := &storm{settings: fields{"max_retries": d.IntN(3)}}
	for _, paths := range companyRoutes {
		for _, method := range []string{http.MethodPost, http.MethodPut, http.MethodDelete} {
			if !d.oneIn(2) {
				continue
			}
			var outage []sandbox.Fault
			if d.oneIn(4) {
				outage = tr.aim(s, pickMishap(d, false404s, impostures), http.MethodGet, paths, 0, 3, nil)
			}
			s.faults = append(s.faults, tr.aim(s, pickMishap(d, refusals, false404s, impostures, losses, losses, losses), method, paths, 0, 1, outage)...)
		}
	}
	if d.oneIn(4) {
		s.faults = append(s.faults, tr.aim(s, pickMishap(d, false404s, impostures), http.MethodGet, pick(d, companyRoutes...), 0, 0, nil)...)
	}
	return s
}

// meddle makes one change outside Terraform.
func (tr *companyTrial) meddle(d dice) {
	server, api, ctx := tr.env.Sandbox, tr.env.API, tr.t.Context()
	email, action := emailOf(anyKey(d, tr.wanted.roles)), d.IntN(10)
	isMember := slices.ContainsFunc(tr.serverFacts(), func(fact string) bool { return strings.HasPrefix(fact, email+" is a member") })
	projects := tr.managedProjects()
	if len(projects) == 0 {
		return
	}
	project := pick(d, projects...)
	tr.t.Logf("  outsider: action %d, with %s and %s", action, email, project.Name)

	var err error
	switch {
	case action <= 5 && !isMember:
		_, _ = server.AcceptInvitation(email) // They may have no invitation yet.
	case action <= 1:
		server.SetMember(tr.own.CompanyID, email, pick(d, "user", "admin"))
	case action == 2:
		server.RemoveMember(tr.own.CompanyID, email)
	case action <= 5:
		server.Unassign(project.ID, email)
	case action == 6:
		server.ExpireInvitations()
	case action == 7:
		_, err = api.SetProjectSpendLimit(ctx, project.ID, envaiclient.SpendLimit{})
	case action == 8:
		_, err = api.UpdateProject(ctx, project.ID, envaiclient.ProjectFields{Name: project.Name + " renamed"})
	default:
		server.DeleteProject(project.ID)
	}
	require.NoError(tr.t, err)
}

// apply runs one apply, checks what must hold after any, and does what its errors say.
func (tr *companyTrial) apply(weather *storm) (succeeded bool) {
	tr.cli.Write("main.tf.json", toJSON(fields{"provider": fields{"envai": weather.settings}, "resource": tr.wanted.resources(tr.own.CompanyID)}))
	var said []diagnostic
	tr.during(weather, func() { said, succeeded = tr.command("apply", "-auto-approve") })

	facts := tr.serverFacts()
	for _, fact := range tr.bystanders {
		if !slices.Contains(facts, fact) {
			tr.t.Fatalf("TOUCHED: this is no longer true: %s", fact)
		}
	}
	if len(slices.Compact(slices.Clone(facts))) != len(facts) {
		tr.t.Fatalf("DUPLICATED:\n%s", strings.Join(facts, "\n"))
	}
	for _, d := range said {
		if d.Severity == "error" {
			tr.follow(d)
		}
	}
	return succeeded
}

func (tr *companyTrial) follow(d diagnostic) {
	if d.says("may have run") {
		tr.unproven[d.Address] = true
	}
	label, isProject := strings.CutPrefix(d.Address, "envai_project.")
	switch advice := importAdvice.FindStringSubmatch(d.Detail); {
	case isProject && d.says("Cannot create") && d.says("may have run"):
		for _, project := range tr.managedProjects() {
			if project.Name == tr.wanted.projects[label].name {
				tr.t.Logf("  operator: delete %s", project.ID)
				tr.env.Sandbox.DeleteProject(project.ID)
			}
		}
	case advice == nil:
	case !tr.unproven[d.Address]:
		tr.t.Fatalf("DROPPED: %s is on the server and not in the state, and no error said that it might be", d.Address)
	default:
		tr.t.Logf("  operator: import %s as %s", advice[1], d.Address)
		delete(tr.unproven, d.Address)
		tr.cli.Must("import", d.Address, advice[1])
	}
}

func (tr *companyTrial) managedProjects() []envaiclient.Project {
	projects, err := tr.env.API.ListProjects(tr.t.Context(), tr.own.CompanyID)
	require.NoError(tr.t, err)
	slices.SortFunc(projects, func(a, b envaiclient.Project) int { return strings.Compare(a.Name, b.Name) })
	return slices.DeleteFunc(projects, func(project envaiclient.Project) bool { return project.ID == tr.own.ProjectID })
}

// serverFacts describes the whole company, in sorted sentences.
func (tr *companyTrial) serverFacts() (facts []string) {
	ctx, api := tr.t.Context(), tr.env.API
	members, err := api.ListCompanyMembers(ctx, tr.own.CompanyID)
	require.NoError(tr.t, err)
	for _, member := range members {
		facts = append(facts, personFact(member.Email, member.Role, true))
	}
	invitations, err := api.ListInvitations(ctx, tr.own.CompanyID)
	require.NoError(tr.t, err)
	for _, invitation := range invitations {
		if invitation.Status == "pending" && invitation.ExpiresAt.After(time.Now()) {
			facts = append(facts, personFact(invitation.Email, invitation.Role, false))
		}
	}
	projects, err := api.ListProjects(ctx, tr.own.CompanyID)
	require.NoError(tr.t, err)
	for _, project := range projects {
		facts = append(facts, tr.projectFacts(project)...)
	}
	slices.Sort(facts)
	return facts
}
