package soak

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/require"
)

// company is what the user wants a company to have.
type company struct {
	roles    map[string]string // by a person's label, which is the start of their address
	projects map[string]*wantedProject
	serial   int
}

// wantedProject has one agent, whose name is the same in every project.
type wantedProject struct {
	name, prompt string
	amount       string // empty for no cap
	reset        string
	members      map[string]bool
}

func emailOf(label string) string { return label + "@example.com" }

func anyKey[T any](d dice, m map[string]T) string { return pick(d, slices.Sorted(maps.Keys(m))...) }

func (c *company) fresh(prefix string) string {
	c.serial++
	return fmt.Sprint(prefix, c.serial)
}

func (c *company) addPerson(d dice) { c.roles[c.fresh("person")] = pick(d, "user", "user", "admin") }

func (c *company) addProject(d dice) {
	label := c.fresh("project")
	c.projects[label] = &wantedProject{name: label + "-" + c.fresh("v"), prompt: c.fresh("Prompt "), amount: pick(d, "", "0", "12.5"),
		members: map[string]bool{anyKey(d, c.roles): true}}
}

// edit makes one random change, and keeps at least one person and one project.
func (c *company) edit(d dice) {
	person, label := anyKey(d, c.roles), anyKey(d, c.projects)
	project := c.projects[label]
	switch d.IntN(9) {
	case 0:
		c.addPerson(d)
	case 1:
		c.addProject(d)
	case 2:
		c.roles[person] = pick(d, "user", "admin")
	case 3:
		project.name, project.prompt = label+"-"+c.fresh("v"), c.fresh("Prompt ")
	case 4, 5:
		project.amount, project.reset = pick(d, "", "0", "0.1", "250"), pick(d, "", "week", "month")
	case 6:
		project.members[person] = !project.members[person]
	case 7:
		if len(c.roles) > 1 {
			delete(c.roles, person)
		}
	case 8:
		if len(c.projects) > 1 {
			delete(c.projects, label)
		}
	}
}

func (c *company) membersOf(project *wantedProject) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(c.roles)), func(person string) bool { return !project.members[person] })
}

// resources returns the resource blocks in Terraform's JSON syntax.
func (c *company) resources(companyID string) map[string]fields {
	all := map[string]fields{}
	add := func(typeName, label string, arguments fields) {
		if all[typeName] == nil {
			all[typeName] = fields{}
		}
		all[typeName][label] = arguments
	}
	for person, role := range c.roles {
		add("envai_company_member", person, fields{"company_id": companyID, "email": strings.ToUpper(emailOf(person)), "role": role})
	}
	for label, project := range c.projects {
		id := "${envai_project." + label + ".id}"
		add("envai_project", label, fields{"company_id": companyID, "name": project.name, "deletion_protection": false})
		add("envai_agent", label, fields{"project_id": id, "name": "helper", "mode": "primary", "system_prompt": project.prompt})
		if project.amount != "" {
			add("envai_spend_limit", label, fields{"project_id": id, "amount_eur": project.amount, "reset": project.reset})
		}
		for _, person := range c.membersOf(project) {
			add("envai_project_member", label+"_"+person, fields{"project_id": id, "email": "${envai_company_member." + person + ".email}"})
		}
	}
	return all
}

// facts describes what the server should hold, given who has accepted their invitation.
func (c *company) facts(joined func(email string) bool) (facts []string) {
	for person, role := range c.roles {
		facts = append(facts, personFact(emailOf(person), role, joined(emailOf(person))))
	}
	for _, project := range c.projects {
		facts = append(facts, project.name, project.name+" has an agent with "+project.prompt)
		if project.amount != "" {
			facts = append(facts, capFact(project.name, project.amount, project.reset))
		}
		for _, person := range c.membersOf(project) {
			if joined(emailOf(person)) {
				facts = append(facts, project.name+" has "+emailOf(person))
			}
		}
	}
	return facts
}

func personFact(email, role string, joined bool) string {
	if joined {
		return email + " is a member with the role " + role
	}
	return email + " is invited with the role " + role
}

func capFact(project, amount, reset string) string {
	if strings.Contains(amount, ".") {
		amount = strings.TrimSuffix(strings.TrimRight(amount, "0"), ".")
	}
	return fmt.Sprintf("%s is capped at %s, with the reset %q", project, amount, reset)
}

// projectFacts describes a project as the server holds it.
func (tr *companyTrial) projectFacts(project envaiclient.Project) []string {
	ctx, api := tr.t.Context(), tr.env.API
	facts := []string{project.Name}
	inside, err := api.ForProject(ctx, project.ID)
	require.NoError(tr.t, err)
	agents, err := inside.ListAgents(ctx)
	require.NoError(tr.t, err)
	for _, agent := range agents {
		facts = append(facts, project.Name+" has an agent with "+agent.SystemPrompt)
	}
	members, err := api.ListProjectMembers(ctx, project.ID)
	require.NoError(tr.t, err)
	for _, member := range members {
		facts = append(facts, project.Name+" has "+member.Email)
	}
	limit, err := api.GetProjectSpendLimit(ctx, project.ID)
	require.NoError(tr.t, err)
	if limit.Amount != nil {
		var reset string
		if limit.Reset != nil {
			reset = limit.Reset.Unit
		}
		facts = append(facts, capFact(project.Name, *limit.Amount, reset))
	}
	return facts
}
