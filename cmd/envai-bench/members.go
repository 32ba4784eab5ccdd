package main

import (
	"context"
	"fmt"
)

const membersConfig = `
variable "company_id" {}
variable "project_id" {}

resource "envai_company_member" "people" {
  count      = %[1]d
  company_id = var.company_id
  email      = "person${count.index}@example.com"
  role       = "user"
}

resource "envai_project_member" "people" {
  count      = %[1]d
  project_id = var.project_id
  email      = envai_company_member.people[count.index].email
}
`

// planMembers times a plan of people who have all joined the company and one project.
func planMembers(ctx context.Context, b *bench, r *report) error {
	people := b.size(200)
	ours, err := b.newRoot()
	if err != nil {
		return err
	}
	defer ours.close()
	own := ours.server.Credentials
	ours.Env["ENVAI_EMAIL"], ours.Env["ENVAI_PASSWORD"] = own.Email, own.Password
	ours.Env["TF_VAR_company_id"], ours.Env["TF_VAR_project_id"] = own.CompanyID, own.ProjectID
	if err := ours.prepare(ctx, fmt.Sprintf(membersConfig, people)); err != nil {
		return err
	}
	for i := range people {
		if _, err := ours.server.AcceptInvitation(fmt.Sprintf("person%d@example.com", i)); err != nil {
			return err
		}
	}
	if _, err := ours.run(ctx, ours.server.QuietURL, "apply", "-auto-approve"); err != nil {
		return err
	}

	label := fmt.Sprintf("%d people in a company and a project", people)
	m, err := b.measure(ctx, r, emptyPlan(label, ours), emptyPlan(label+", `-refresh=false`", ours, "-refresh=false"))
	if err != nil {
		return err
	}
	const signInAndOut = 4
	pages := func(items int) int { return (items + 99) / 100 }
	invitations, members, assignments := pages(people), pages(people+1), pages(people) // The admin is a member too.
	r.atMost(label+": requests", float64(m[0].requests), float64(signInAndOut+invitations+members+assignments), "")
	return nil
}
